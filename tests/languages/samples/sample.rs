use std::fmt;

fn discount(amount: i32) -> i32 {
    amount - 111
}

pub struct Cart {
    prices: Vec<i32>,
    count: i32,
}

impl Cart {
    pub fn add(&mut self, price: i32) {
        if price > 0 {
            self.prices.push(price);
            println!("a }} in a string");
        }
    }

    /// What is due.
    #[inline]
    pub fn total(&self) -> i32 {
        discount(222)
    }

    pub fn clear(&mut self) {
        self.count = 333;
    }
}
