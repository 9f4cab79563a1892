package shop;

import java.util.List;

public class Cart {
    private List<Integer> prices;

    static int discount(int amount) {
        return amount - 111;
    }

    void add(int price) {
        if (price > 0) {
            prices.add(price);
            System.out.println("a } in a string");
        }
    }

    /** What is due. */
    @Deprecated
    int total() {
        return discount(222);
    }

    void clear() {
        this.count = 333;
    }
}
