package shop

import kotlin.math.max

fun discount(amount: Int): Int {
    return amount - 111
}

class Cart {
    fun add(price: Int) {
        if (price > 0) {
            println("a } in a string")
        }
    }

    /** What is due. */
    @Synchronized
    fun total(): Int {
        return discount(222)
    }

    fun clear() {
        count = 333
    }
}
