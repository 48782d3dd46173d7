"""The classifier's tokeniser, which reads ordinary and pre-tokenised text alike."""

import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .._compiled import kernel
from .._packed_text import DIGIT, LETTER, OTHER, SPACE, decode, kind, lower, pack, word_hash

_APOSTROPHE, _HYPHEN, _BLANK, _N, _T = map(ord, "'- nt")
_CLITICS = np.array([[*map(ord, c.ljust(2))] for c in ("s", "m", "d", "re", "ve", "ll")], np.uint32)


class Tokens(NamedTuple):
    """Row ``i`` is the words numbered ``ids[bounds[i] : bounds[i + 1]]``."""

    words: list[str]  # distinct and lower-cased, in order of first appearance
    ids: np.ndarray
    bounds: np.ndarray


def tokenise(texts: Sequence[str]) -> Tokens:
    """Split texts into lower-cased words, clitics and punctuation marks.

    ``Doesn't``, ``does n't`` and ``doesn 't`` all give ``does`` and ``n't``. A hyphen inside a word
    only parts it, and a repeated mark counts once.
    """
    packed = pack(
        [text if text.isascii() else unicodedata.normalize("NFC", text) for text in texts]
    )
    spelling, ids, bounds = _tokenise(*packed)
    return Tokens(decode(spelling).split(" ")[:-1], ids, bounds)


@kernel
def _negation_end(codes: np.ndarray, at: int) -> int:
    """Return the end of the "n't" or "n 't" that starts at ``at``, or 0."""
    if lower(codes[at]) != _N:
        return 0
    at += 1 + (codes[at + 1] == _BLANK)
    if (
        lower(codes[at]) == _APOSTROPHE
        and lower(codes[at + 1]) == _T
        and kind(codes[at + 2]) < DIGIT
    ):
        return at + 2
    return 0


@kernel
def _mark_end(codes: np.ndarray, at: int) -> int:
    """Return the end of the token that a punctuation mark starts: a clitic, or the mark alone."""
    if lower(codes[at]) == _APOSTROPHE and kind(codes[at + 1]) >= LETTER:
        two_letters = kind(codes[at + 2]) >= DIGIT
        second = lower(codes[at + 2]) if two_letters else _BLANK
        if not two_letters or kind(codes[at + 3]) < DIGIT:
            for clitic in _CLITICS:
                if clitic[0] == lower(codes[at + 1]) and clitic[1] == second:
                    return at + 2 + two_letters
    return at + 1


@kernel
def _tokenise(codes: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    # Every row ends in a line feed, so looking one past any other character is safe.
    spelling = np.empty(2 * len(codes), np.uint32)
    ids = np.empty(len(codes), np.int64)
    bounds = np.zeros(len(rows), np.int64)
    id_of = {0: 0}
    id_of.clear()
    spelt = count = 0
    for row in range(len(rows) - 1):
        start = rows[row]
        while start < rows[row + 1]:
            code = codes[start]
            if kind(code) == SPACE or (
                kind(code) == OTHER
                and start > 0
                and (
                    code == codes[start - 1]
                    or (
                        code == _HYPHEN
                        and min(kind(codes[start - 1]), kind(codes[start + 1])) >= DIGIT
                    )
                )
            ):
                start += 1
                continue
            end = _mark_end(codes, start) if kind(code) == OTHER else _negation_end(codes, start)
            if end == 0:
                end = start + 1
                while kind(codes[end]) >= DIGIT:
                    end += 1
                end -= end - start > 1 and _negation_end(codes, end - 1) > 0
            spelling_end = spelt
            for position in range(start, end):
                spelling[spelling_end] = lower(codes[position])
                spelling_end += codes[position] != _BLANK
            known = len(id_of)
            ids[count] = id_of.setdefault(word_hash(spelling, spelt, spelling_end), known)
            if ids[count] == known:
                spelling[spelling_end] = _BLANK
                spelt = spelling_end + 1
            count += 1
            start = end
        bounds[row + 1] = count
    return spelling[:spelt], ids[:count].copy(), bounds
