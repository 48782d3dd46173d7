"""Many texts as one array of code points, which is what the compiled loops read."""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ._compiled import kernel

OTHER, SPACE, DIGIT, LETTER, CAPITAL = range(5)

_TABLE_SIZE = 0x10000
_PIECE = 1 << 14
_ROWS_A_PIECE = 256


class PackedText(NamedTuple):
    """Row ``i`` is ``codes[bounds[i] : bounds[i + 1] - 1]``, and a line feed follows it."""

    codes: np.ndarray
    bounds: np.ndarray

    def strings(self) -> list[str]:
        """Return the rows."""
        rows: list[str] = []
        for first in range(0, len(self.bounds) - 1, _ROWS_A_PIECE):
            bounds = self.bounds[first : first + _ROWS_A_PIECE + 1]
            joined = decode(self.codes[bounds[0] : bounds[-1] - 1])
            lines = joined.split("\n")
            if len(lines) >= len(bounds):  # some row has line feeds of its own
                lines = [
                    joined[start : end - 1]
                    for start, end in pairwise((bounds - bounds[0]).tolist())
                ]
            rows += lines
        return rows

    def rows_of(self, positions: np.ndarray) -> np.ndarray:
        """Return the row that holds each position."""
        return np.searchsorted(self.bounds, positions, side="right") - 1


def pack(texts: Sequence[str]) -> PackedText:
    """Pack ``texts`` into one array."""
    lengths = np.fromiter(map(len, texts), np.int64, len(texts))
    return PackedText(encode("\n".join([*texts, ""])), bounds_from(lengths + 1))


def encode(text: str) -> np.ndarray:
    """Return the code points of ``text``, which may hold lone surrogates."""
    # Not np.empty: it asks for huge pages, which a virtual machine can be very slow to supply.
    codes = np.frombuffer(bytearray(4 * len(text)), np.uint32)
    # Piece by piece, so that no second copy of a whole corpus is made.
    for start in range(0, len(text), _PIECE):
        piece = text[start : start + _PIECE].encode("utf-32-le", "surrogatepass")
        codes[start : start + _PIECE] = np.frombuffer(piece, np.uint32)
    return codes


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
