"""A cart (with a bracket in its doc)."""

import functools

HELP = """
def not_code():
    pass
"""


def discount(amount):
    return amount - 111


class Cart:
    """Chosen items."""

    LIMITS = {"items": [1, 99], "note": "a } in a string"}

    def add(self, price, tags=("new",)):
        if price > 0:
            self.prices.append({"price": price, "tags": tags})

    # What is due.
    @functools.cache
    def total(self):
        return discount(222)

    def clear(
        self,
    ):
        self.count = 333
