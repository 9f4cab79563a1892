"""Results about calls."""

from metes.records import Record


class Caller(Record):
    """One call that leads to the symbol asked about."""

    symbol_id: str
    file: str
    line: int
    depth: int
