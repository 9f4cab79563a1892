"""Which files may hold source right now. Listing a tree is slow, so a listing is reused."""

import json
import os
import time
import zlib
from typing import NamedTuple

from metes.files.root import Root
from metes.languages.registry import EXTENSIONS, extension_of
from metes.search.stamps import HAS_CHANGE_TIME, UNSETTLED, file_stamps, witness_stamps
from metes.store.cache import CacheSession

_SETTINGS = ("GIT_CONFIG", "HOME", "METES_CACHE_DIR", "METES_STORE", "PATH", "XDG_CONFIG_HOME")


class Listing(NamedTuple):
    paths: list[str]
    witnesses: list[str]
    stamps: list[int]

    def stands(self) -> bool:
        now = time.time_ns()
        return UNSETTLED not in self.stamps and witness_stamps(self.witnesses, now) == self.stamps


def survey(root: Root, cache: CacheSession, version: bytes) -> dict[str, int]:
    """The stamp of each file with a source extension or with none, in path order."""
    if not HAS_CHANGE_TIME:
        return survey_part(root, "")
    settings = sorted(item for item in os.environ.items() if item[0].startswith(_SETTINGS))
    # The settings may hold a password, so only their checksum is stored.
    key = b"listing %b %a %x" % (version, root, zlib.crc32(ascii(settings).encode()))
    stored = cache.get(key)
    listing = Listing(*json.loads(stored)) if stored else None
    if listing is None or not listing.stands():
        listing = _list_afresh(root)
        cache.put({key: json.dumps(listing).encode()})
    return file_stamps(root.path, listing.paths)


def survey_part(root: Root, under: str) -> dict[str, int]:
    """The same for one folder or file, at no cost for the rest of the tree."""
    return file_stamps(root.path, _candidates(root, under))


def _candidates(root: Root, under: str) -> list[str]:
    from metes.files.config import load_config
    from metes.files.listing import list_names

    endings = {"", *EXTENSIONS, *load_config(root).extensions}
    return list_names(root, under, lambda path: extension_of(path) in endings)


def _list_afresh(root: Root) -> Listing:
    from metes.search.witnesses import witnesses

    started = time.time_ns()
    paths = _candidates(root, "")
    watched = witnesses(root, paths)
    return Listing(paths, watched, witness_stamps(watched, started))
