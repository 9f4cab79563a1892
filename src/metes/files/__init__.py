"""The disk: finding the root, guarding paths, listing, reading and decoding files."""
