"""Taking payment."""

from shop.cart import Cart


def ring_up(cart: Cart) -> str:
    """Charge for a cart and empty it."""
    text = receipt(cart.total())
    cart.clear()
    return text


def receipt(cents: int) -> str:
    return f"Total: {cents / 100:.2f}"
