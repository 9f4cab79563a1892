"""Results about claims."""

from metes.records import Record


class Claim(Record):
    """One owner's hold on a folder, file or symbol."""

    id: str
    resource: str
    type: str
    owner: str
    status: str
    token: int
    reason: str
    created_at: str
    expires_at: str
