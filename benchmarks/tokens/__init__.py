"""The tokens and calls that it takes to see a function, by Metes and by other ways."""
