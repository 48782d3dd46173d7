"""Many texts as one array of code points, which is what the compiled loops read."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ._compiled import kernel

OTHER, SPACE, DIGIT, LETTER, CAPITAL = range(5)

_TABLE_SIZE = 0x10000


class PackedText(NamedTuple):
    """Row ``i`` is ``codes[bounds[i] : bounds[i + 1] - 1]``, and a line feed follows it."""

    codes: np.ndarray
    bounds: np.ndarray

    def strings(self) -> list[str]:
        """Return the rows."""
        joined = decode(self.codes)
        rows = joined.split("\n")
        if len(rows) == len(self.bounds):
            return rows[:-1]
        bounds = self.bounds.tolist()
        return [joined[start : end - 1] for start, end in pairwise(bounds)]

    def rows_of(self, positions: np.ndarray) -> np.ndarray:
        """Return the row that holds each position."""
        return np.searchsorted(self.bounds, positions, side="right") - 1


def pack(texts: Sequence[str]) -> PackedText:
    """Pack ``texts`` into one array."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    return PackedText(encode("\n".join([*texts, ""])), bounds_from(lengths + 1))


def encode(text: str) -> np.ndarray:
    """Return the code points of ``text``, which may hold lone surrogates."""
    return np.frombuffer(bytearray(text.encode("utf-32-le", "surrogatepass")), np.uint32)


def decode(codes: np.ndarray) -> str:
    """Invert :func:`encode`."""
    return str(codes.data, "utf-32-le", "surrogatepass")


def bounds_from(lengths: np.ndarray | Sequence[int]) -> np.ndarray:
    """Return 0 and then the running totals of ``lengths``."""
    bounds = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=bounds[1:])
    return bounds


def _character_tables() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    characters = [chr(code) for code in range(_TABLE_SIZE)]
    kind_of = {"Lu": CAPITAL, "Lt": CAPITAL, "Nd": DIGIT, "Nl": DIGIT, "No": DIGIT}
    kind_of |= dict.fromkeys(("Ll", "Lm", "Lo", "Mn", "Mc"), LETTER)
    kinds = np.array([kind_of.get(unicodedata.category(c), OTHER) for c in characters], np.uint8)
    kinds[[ord(c) for c in characters if c.isspace()]] = SPACE
    kinds[0xFE00:0xFE10] = OTHER  # variation selectors belong to emoji
    lower, upper = np.arange(_TABLE_SIZE, dtype=np.uint32), np.arange(_TABLE_SIZE, dtype=np.uint32)
    for code in np.flatnonzero(kinds == CAPITAL).tolist():
        if len(small := characters[code].lower()) == 1:
            lower[code] = ord(small)
            if small.upper() == characters[code]:
                upper[ord(small)] = code
    lower[ord("’")] = ord("'")
    return kinds, lower, upper


# Beyond the Basic Multilingual Plane, characters count as OTHER and caseless.
_KINDS, _LOWER, _UPPER = _character_tables()


@kernel
def kind(code: int) -> Any:
    """Classify a character as OTHER, SPACE, DIGIT, LETTER or CAPITAL."""
    return _KINDS[code] if code < _TABLE_SIZE else np.uint8(OTHER)


@kernel
def lower(code: int) -> Any:
    """Lower-case a character, and straighten a curly apostrophe."""
    return _LOWER[code] if code < _TABLE_SIZE else np.uint32(code)


@kernel
def upper(code: int) -> Any:
    """Upper-case a character."""
    return _UPPER[code] if code < _TABLE_SIZE else np.uint32(code)


@kernel
def word_hash(codes: np.ndarray, start: int, end: int) -> int:
    """Hash a span regardless of case (64-bit FNV-1a)."""
    value = np.uint64(0xCBF29CE484222325)
    for position in range(start, end):
        value = (value ^ np.uint64(lower(codes[position]))) * np.uint64(0x100000001B3)
    return np.int64(value)  # type: ignore[return-value]


@kernel
def copy_span(source: np.ndarray, start: int, end: int, target: np.ndarray, at: int) -> int:
    """Copy ``source[start:end]`` to ``target[at:]`` and return where the copy ends."""
    piece, room = source[start:end], target[at : at + end - start]
    for offset in range(len(piece)):
        room[offset] = piece[offset]
    return at + len(piece)
