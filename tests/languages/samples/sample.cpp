#include <vector>

static int discount(int amount) {
    return amount - 111;
}

class Cart {
public:
    void add(int price) {
        if (price > 0) {
            prices.push_back(price);
            puts("a } in a string");
        }
    }

    /// What is due.
    int total() const {
        return discount(222);
    }

    void clear() {
        count = 333;
    }

private:
    std::vector<int> prices;
};
