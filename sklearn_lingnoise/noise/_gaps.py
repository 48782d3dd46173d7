"""Deleting spans without leaving doubled spaces or empty texts."""

import numpy as np

from .._compiled import kernel
from .._packed_text import DIGIT, SPACE, PackedText, encode, kind
from ._edits import Edits

_BLANK = ord(" ")
_STOPS = encode(",.:;!?")


def close_gaps(text: PackedText, starts: np.ndarray, ends: np.ndarray) -> Edits:
    """Return edits that delete ordered, separate spans, each with the space on one side of it.

    Line breaks and tabs between spans stay. A row that would lose all its words is left alone.
    """
    return Edits.deleting(*_close_gaps(*text, starts, ends))


@kernel
def _has_word(codes: np.ndarray, start: int, end: int) -> bool:
    for position in range(start, end):  # noqa: SIM110 (numba has no generator expressions)
        if kind(codes[position]) >= DIGIT:
            return True
    return False


@kernel
def _close_gaps(
    codes: np.ndarray, bounds: np.ndarray, starts: np.ndarray, ends: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    new_starts, new_ends = np.empty_like(starts), np.empty_like(ends)
    k = count = 0
    for row in range(len(bounds) - 1):
        first, floor, word_left = count, bounds[row], False
        while k < len(starts) and starts[k] < bounds[row + 1]:
            start = end = starts[k]
            after = start
            while k < len(starts) and starts[k] == after:  # join spans with only spaces between
                after = end = ends[k]
                while codes[after] == _BLANK:
                    after += 1
                k += 1
            before = start
            while before > floor and codes[before - 1] == _BLANK:
                before -= 1
            opens_line = before == bounds[row] or kind(codes[before - 1]) == SPACE
            if opens_line or before == start:  # "(very good)": the space after goes...
                closes = start > bounds[row] and kind(codes[start - 1]) >= DIGIT
                punctuated = not opens_line and codes[start - 1] in _STOPS
                end = end if closes or punctuated else after  # ...unless it alone parts two words
            elif after > end or kind(codes[end]) < DIGIT:
                start = before
            word_left = word_left or _has_word(codes, floor, start)
            new_starts[count], new_ends[count] = start, end
            floor = end
            count += 1
        if count > first and not (word_left or _has_word(codes, floor, bounds[row + 1])):
            count = first
    return new_starts[:count], new_ends[:count]
