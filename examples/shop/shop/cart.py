"""A shopping cart."""


def discount(amount: int, percent: int) -> int:
    """The amount after a discount, in cents."""
    return amount - amount * percent // 100


class Cart:
    """The items that one customer has chosen."""

    def __init__(self) -> None:
        self.prices: list[int] = []

    def add(self, price: int) -> None:
        self.prices.append(price)

    def total(self, percent: int = 0) -> int:
        """What the customer pays, in cents."""
        return discount(sum(self.prices), percent)

    def clear(self) -> None:
        self.prices = []
