"""The typed results of `Repository`'s methods. `to_dict()` gives what the front ends return."""
