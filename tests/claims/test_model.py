"""Random claims, releases, expiries and edits, against a model that knows no files and no SQL.

The model spells a resource as a tuple, so that one contains another when it is its prefix.
"""

import itertools
from dataclasses import dataclass

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, precondition, rule, run_state_machine_as_test

from metes import MetesError, Repository
from metes.claims.agents import Agent
from metes.hooks import Settings
from metes.hooks.changes import Change
from metes.hooks.gate import Gate
from tests.claims.shop import pass_time, refusal
from tests.support import write_files

FILES = [("a", "x.py"), ("ab", "x.py")]
FUNCTIONS = [(*file, *name) for file in FILES for name in (["f"], ["C", "m"], ["C", "n"])]
RESOURCES = sorted({function[:depth] for function in FUNCTIONS for depth in range(5)}, key=len)
SOURCE = "{}def f():\n    return {}\nclass C:\n    def m(s): return {}\n    def n(s): return {}\n"
STEP_SECONDS = 7000
"""Far more than a run takes, and no divisor of a lease."""

owners = st.sampled_from(["alice", "bob", "carol"])
functions = st.sampled_from(FUNCTIONS)
picks = st.integers(1, 4)


def contains(outer, inner):
    return inner[: len(outer)] == outer


def spelled(resource):
    path, name = "/".join(resource[:2]) or ".", ".".join(resource[2:])
    return f"{path}::{name}" if name else path


@dataclass
class Held:
    id: str
    token: int
    resource: tuple
    type: str
    owner: str
    ttl: int
    until: int
    text: list
    ended: str = ""

    @property
    def writes(self):
        return self.type in ("write", "exclusive")


class Machine(RuleBasedStateMachine):
    def __init__(self, root):
        super().__init__()
        self.root = write_files(root, {".metes.toml": f'project = "{root.name}"\n'})
        self.values = dict.fromkeys([*FUNCTIONS, *FILES], 0)
        """What each function returns, and how many blank lines each file starts with."""
        self.fresh = itertools.count(1)
        self.undo = []
        self.claims = []
        self.now = 0
        for file in FILES:
            self.write(file, self.values)
        self.repository = Repository(root)

    def teardown(self):
        try:
            self.look()
        finally:
            self.repository.close()

    def source(self, file, values):
        return SOURCE.format("\n" * values[file], *(values[f] for f in FUNCTIONS if f[:2] == file))

    def write(self, file, values):
        self.values = values
        write_files(self.root, {spelled(file): self.source(file, values)})

    def text(self, resource):
        return [value for key, value in self.values.items() if contains(resource, key)]

    def status(self, claim):
        if claim.ended or claim.until <= self.now:
            return claim.ended or "expired"
        changed = (
            claim.writes and len(claim.resource) > 1 and claim.text != self.text(claim.resource)
        )
        return "suspended" if changed else "active"

    def live(self):
        return [claim for claim in self.claims if self.status(claim) in ("active", "suspended")]

    def recent(self, pick):
        return self.claims[-min(pick, len(self.claims))]

    @rule(
        resources=st.lists(st.sampled_from(RESOURCES[::-1]), min_size=1, max_size=2, unique=True),
        owner=owners,
        kind=st.sampled_from(["write", "read", "review", "exclusive", "write"]),
        ttl=st.sampled_from([10_000, 30_000]),
    )
    def claim(self, resources, owner, kind, ttl):
        in_the_way = [
            held.id
            for held in self.live()
            if held.owner != owner
            and ("exclusive" in (kind, held.type) or kind == held.type == "write")
            and any(contains(held.resource, r) or contains(r, held.resource) for r in resources)
        ]
        try:
            granted = self.repository.claim(map(spelled, resources), owner, type=kind, ttl=ttl)
        except MetesError as error:
            assert [claim.id for claim in error.details["conflicts"]] == in_the_way != []
            return
        assert not in_the_way
        for resource, claim in zip(resources, granted.claims, strict=True):
            own = [held for held in self.live() if (held.owner, held.resource) == (owner, resource)]
            for held in own:
                held.text = self.text(resource)
            if held := next((held for held in own if held.type == kind), None):
                assert (claim.id, claim.token) == (held.id, held.token)
                held.ttl, held.until = ttl, self.now + ttl
            else:
                assert all(claim.token > held.token for held in self.claims)
                terms = (resource, kind, owner, ttl, self.now + ttl, self.text(resource))
                self.claims.append(Held(claim.id, claim.token, *terms))

    @precondition(lambda self: self.claims)
    @rule(pick=picks, owner=owners)
    def renew(self, pick, owner):
        held = self.recent(pick)
        if owner == held.owner and held in self.live():
            self.repository.renew(held.id, owner)
            held.until = self.now + held.ttl
        else:
            code = "claim_lost" if owner == held.owner else "not_owner"
            refusal(code, self.repository.renew, held.id, owner)

    @rule(owner=owners)
    def release(self, owner):
        own = [held for held in self.live() if held.owner == owner]
        released = self.repository.release(owner=owner).claims
        assert [claim.id for claim in released] == [held.id for held in own]
        for held in own:
            held.ended = "released"

    @precondition(lambda self: self.claims)
    @rule(pick=picks)
    def revoke(self, pick):
        if (held := self.recent(pick)) in self.live():
            self.repository.revoke(held.id, "because")
            held.ended = "revoked"
        else:
            refusal("claim_ended", self.repository.revoke, held.id, "because")

    @rule()
    def wait(self):
        pass_time(self.root, STEP_SECONDS)
        self.now += STEP_SECONDS

    @precondition(lambda self: self.claims)
    @rule(function=functions, pick=picks, written=st.booleans())
    def edit_through_the_hook(self, function, pick, written):
        owner, file = self.recent(pick).owner, function[:2]
        values = self.values | {function: next(self.fresh)}
        touched = [held for held in self.live() if contains(held.resource, function)]
        refused = any(
            held.writes and (held.owner != owner or self.status(held) == "suspended")
            for held in touched
        )
        gate = Gate(Agent(owner), str(self.root), None, Settings())
        verdict = gate.before_edit(Change(spelled(file), self.source(file, values)))
        assert bool(verdict.refusals) == refused
        if refused:
            return
        if written:
            self.write(file, values)
        for held in touched:
            if held.owner == owner:
                held.text, held.until = self.text(held.resource), self.now + held.ttl

    @rule(place=st.sampled_from([*FUNCTIONS, *FILES]))
    def edit_or_move_behind_its_back(self, place):
        self.undo.append((place, self.values[place]))
        self.write(place[:2], self.values | {place: next(self.fresh)})

    @precondition(lambda self: self.undo)
    @rule()
    def undo_behind_its_back(self):
        # Until someone looks, an edit that was undone can't be told from one never written.
        self.look()
        place, value = self.undo.pop()
        self.write(place[:2], self.values | {place: value})

    @rule()
    def look(self):
        listed = self.repository.list_claims(all=True).claims
        expected = [(held.id, held.token, self.status(held)) for held in self.claims]
        assert [(claim.id, claim.token, claim.status) for claim in listed] == expected


def test_claims_agree_with_the_model(store, tmp_path):
    roots = (tmp_path / f"run{number}" for number in itertools.count())
    effort = settings(max_examples=40 if store == "sqlite" else 10, stateful_step_count=50)
    run_state_machine_as_test(lambda: Machine(next(roots)), settings=effort)
