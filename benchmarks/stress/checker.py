"""Judges a run twice over: by what the clients were told, and by the store's own history.

It has its own copy of the rules, so that a mistake in Metes's can't hide itself.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import zip_longest
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.stress.worker import LEASE_SECONDS

Claim = dict[str, Any]
_ORDINARY = ("", "claim_conflict", "claim_lost", "claim_ended")
_ROUNDING_SECONDS = 0.002


class Exchange(NamedTuple):
    request: dict[str, Any]
    answer: dict[str, Any] | None
    """None if the client was killed first."""


class Grant(NamedTuple):
    claim: Claim
    asked: float
    told: float


def read_journals(folder: Path) -> list[Exchange]:
    exchanges = []
    for journal in folder.iterdir():
        entries = [json.loads(line) for line in journal.read_bytes().split(b"\n")[:-1]]
        exchanges += map(Exchange._make, zip_longest(entries[::2], entries[1::2]))
    return exchanges


def grants_in(exchanges: list[Exchange]) -> list[Grant]:
    """The grants that were acknowledged, in that order."""
    grants = (
        Grant(claim, request["at"], answer["at"])
        for request, answer in exchanges
        if "claim" in request and answer
        for claim in answer.get("claims", ())
    )
    return sorted(grants, key=lambda grant: grant.told)


def faults(
    exchanges: list[Exchange], stored: list[Claim], events: list[Any], outage: tuple[float, float]
) -> dict[str, list[str]]:
    """What went wrong, by kind. The store may be unavailable only during `outage`."""
    grants, by_id = grants_in(exchanges), {claim["id"]: claim for claim in stored}
    return {
        "Conflicting claims": [*_told_both(grants, exchanges), *_stored_both(events, by_id)],
        "Lost grants": [*_lost(grants, exchanges, by_id), *_expired_early(events)],
        "Partial grants": list(_partial(exchanges, stored)),
        "Tokens out of order": list(_misordered(grants, stored)),
        "Errors": list(_errors(exchanges, outage)),
    }


def _collide(one: Claim, other: Claim) -> bool:
    types = {one["type"], other["type"]}
    if one["owner"] == other["owner"] or not ("exclusive" in types or types == {"write"}):
        return False
    steps = (re.split(r"[/#.]", claim["resource"].partition(":")[2]) for claim in (one, other))
    return all(left == right for left, right in zip(*steps, strict=False))


def _first_asked(exchanges: list[Exchange], *actions: str) -> dict[str, float]:
    """When each claim was first the subject of such a request, answered or not."""
    found: dict[str, float] = {}
    for request, _ in exchanges:
        for claim_id in (one for action in actions for one in request.get(action, ())):
            found[claim_id] = min(request["at"], found.get(claim_id, request["at"]))
    return found


def _told_both(grants: list[Grant], exchanges: list[Exchange]) -> Iterator[str]:
    """A claim is surely held from its answer until its lease could end or someone asks it to."""
    ending = _first_asked(exchanges, "release", "revoke")
    held: list[tuple[Claim, float]] = []
    for claim, asked, told in grants:
        held = [(other, until) for other, until in held if until > told]
        until = min(asked + LEASE_SECONDS, ending.get(claim["id"], float("inf")))
        if until > told:
            yield from _collisions(claim, (other for other, _ in held))
            held.append((claim, until))


def _stored_both(events: list[Any], by_id: dict[str, Claim]) -> Iterator[str]:
    live: dict[str, Claim] = {}
    for event in events:
        if event.action == "claim_granted" and event.subject in by_id:
            yield from _collisions(by_id[event.subject], live.values())
            live[event.subject] = by_id[event.subject]
        elif event.action in ("claim_released", "claim_revoked", "claim_expired"):
            live.pop(event.subject, None)


def _collisions(claim: Claim, others: Iterable[Claim]) -> list[str]:
    return [f"{claim} was live beside {other}" for other in others if _collide(claim, other)]


def _lost(grants: list[Grant], exchanges: list[Exchange], by_id: dict[str, Claim]) -> Iterator[str]:
    asked_for = {
        "released": _first_asked(exchanges, "release"),
        "revoked": _first_asked(exchanges, "revoke"),
    }
    for claim, _, _ in grants:
        stored = by_id.get(claim["id"])
        if stored is None or stored["token"] != claim["token"]:
            yield f"{claim} is stored as {stored}"
        elif stored["status"] in asked_for and claim["id"] not in asked_for[stored["status"]]:
            yield f"{stored} ended unasked"


def _expired_early(events: list[Any]) -> Iterator[str]:
    leased: dict[str, float] = {}
    for event in events:
        at = datetime.fromisoformat(event.at).timestamp()
        if event.action in ("claim_granted", "claim_renewed"):
            leased[event.subject] = at + LEASE_SECONDS - _ROUNDING_SECONDS
        elif event.action == "claim_expired" and at < leased.get(event.subject, 0):
            yield f"{event} came before the lease's end"


def _partial(exchanges: list[Exchange], stored: list[Claim]) -> Iterator[str]:
    counts = Counter(claim["owner"] for claim in stored)
    for request, answer in exchanges:
        if "claim" in request:
            refused = answer and answer["code"] == "claim_conflict"
            if counts[request["owner"]] not in (0, 0 if refused else len(request["claim"])):
                yield f"{request} left {counts[request['owner']]} claims"


def _misordered(grants: list[Grant], stored: list[Claim]) -> Iterator[str]:
    """A grant that was asked for after another was answered must have the greater token."""
    tokens = Counter(claim["token"] for claim in stored)
    yield from (f"token {token} was given twice" for token, count in tokens.items() if count > 1)
    latest_asked = 0.0
    for claim, asked, told in sorted(grants, key=lambda grant: grant.claim["token"]):
        if told < latest_asked:
            yield f"{claim} came before a grant with a smaller token"
        latest_asked = max(latest_asked, asked)


def _errors(exchanges: list[Exchange], outage: tuple[float, float]) -> Iterator[str]:
    for request, answer in exchanges:
        if answer and answer["code"] not in _ORDINARY:
            during = request["at"] <= outage[1] and answer["at"] >= outage[0]
            if not (during and answer["code"] == "store_unavailable"):
                yield answer["error"]
