package shop

import "fmt"

const Help = `
func notCode() {}
`

func discount(amount int) int {
	return amount - 111
}

type Cart struct {
	prices []int
	count  int
}

func (c *Cart) add(price int) {
	if price > 0 {
		c.prices = append(c.prices, price)
		fmt.Println("a } in a string")
	}
}

// What is due.
func (c *Cart) total() int {
	return discount(222)
}

func (c *Cart) clear() {
	c.count = 333
}
