"""The one place where a file's bytes become text."""

import codecs
from typing import NamedTuple

SAMPLE_BYTES = 8192
"""How much of a file's start tells text from binary."""

LENIENT = "metes-windows-1252"
"""An error handler that reads each undecodable byte as Windows-1252."""

DOS_END = "\x1a"
"""The end-of-file mark of DOS, which `copy` still adds."""

# UTF-32 comes first, because its little-endian mark starts with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_ASCII_SAMPLE = b"#~ \\u0041+AEE-\r\n.xn--a"


class Encoding(NamedTuple):
    """How a file was saved."""

    codec: str
    mark: bytes = b""
    """The byte-order mark that it starts with."""

    @property
    def is_wide(self) -> bool:
        """Whether ASCII takes more than one byte a character."""
        return self.codec.startswith(("utf-16", "utf-32"))

    @property
    def errors(self) -> str:
        """The error handler to decode with."""
        return "replace" if self.is_wide else LENIENT


def detect_encoding(raw: bytes, declared: str | None = None) -> Encoding:
    """By the mark, else the pattern of NULs, else what the file declares, else UTF-8."""
    for mark, codec in _MARKS:
        if raw.startswith(mark):
            # Tools that add a mark without looking leave two.
            return Encoding(codec, mark * 2 if raw.startswith(mark * 2) else mark)
    sample = raw[:SAMPLE_BYTES]
    if b"\0" in sample and (codec := _unmarked_utf16(sample)):
        return Encoding(codec)
    return Encoding(_usable_codec(declared) if declared else "utf-8")


def is_binary(raw: bytes) -> bool:
    """Whether a file that starts so is not text. A rare NUL in UTF-8 is still text."""
    sample = raw[:SAMPLE_BYTES]
    if b"\0" not in sample:
        return False
    encoding = detect_encoding(sample)
    text = codecs.getincrementaldecoder(encoding.codec)("replace").decode(sample)
    return (text.count("\0") + text.count("\ufffd")) * 100 > len(text)


def decode(raw: bytes, encoding: Encoding) -> bytes:
    """The text as valid UTF-8, with its own line ends."""
    body = raw[len(encoding.mark) :]
    if encoding.codec != "utf-8" or not body.isascii():
        body = body.decode(encoding.codec, encoding.errors).encode("utf-8", "replace")
    return body.removesuffix(DOS_END.encode())


def _unmarked_utf16(sample: bytes) -> str:
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) * 4 < len(sample) or min(even, odd) * 20 > max(even, odd):
        return ""
    codec = "utf-16-le" if odd > even else "utf-16-be"
    return codec if "".join(sample.decode(codec, "ignore").split()).isprintable() else ""


def _usable_codec(name: str) -> str:
    """The codec, if it reads ASCII as ASCII, as the line that declared it was read."""
    try:
        if _ASCII_SAMPLE.decode(name, LENIENT) == _ASCII_SAMPLE.decode("ascii"):
            return codecs.lookup(name).name.removesuffix("-sig")
    except (LookupError, ValueError, TypeError):
        pass
    return "utf-8"


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeDecodeError):
        raise error
    byte = error.object[error.start : error.start + 1]
    return byte.decode("cp1252", "ignore") or byte.decode("latin-1"), error.start + 1


codecs.register_error(LENIENT, _as_windows_1252)
