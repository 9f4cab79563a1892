#include <stdio.h>

struct Cart {
    int count;
};

static int discount(int amount) {
    return amount - 111;
}

void add(struct Cart *cart, int price) {
    if (price > 0) {
        puts("a } in a string");
    }
}

/** What is due. */
int total(struct Cart *cart) {
    return discount(222);
}

void clear(struct Cart *cart) {
    cart->count = 333;
}
