import Foundation

func discount(_ amount: Int) -> Int {
    return amount - 111
}

class Cart {
    func add(price: Int) {
        if price > 0 {
            print("a } in a string")
        }
    }

    /// What is due.
    @discardableResult
    func total() -> Int {
        return discount(222)
    }

    func clear() {
        count = 333
    }
}
