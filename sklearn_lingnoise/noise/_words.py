"""Finding words without a parser, for the noises that must work without spaCy."""

import functools
from typing import NamedTuple

import numpy as np

from .._compiled import kernel
from .._packed_text import CAPITAL, DIGIT, LETTER, SPACE, PackedText, encode, kind, lower, word_hash
from ..linguistics._reversers import MEANING_REVERSERS
from ._draft import Draft
from ._protection import ProtectedSpans

_HYPHEN, _APOSTROPHE, _FULL_STOP, _N, _T, _I, _BLANK, _A, _Z = map(ord, "-'.ntI az")
_MARKS_CODE = np.zeros(128, bool)  # of URLs, addresses, tags and identifiers
_MARKS_CODE[encode("/\\@#_=&")] = True
_ENDS_SENTENCE = np.zeros(128, bool)
_ENDS_SENTENCE[encode(".!?:\n")] = True


class Words(NamedTuple):
    """The spans of the words that may be changed, and their rows."""

    starts: np.ndarray
    ends: np.ndarray
    rows: np.ndarray

    def take(self, which: np.ndarray) -> "Words":
        """Return the words that an array of numbers or a mask selects."""
        return Words(self.starts[which], self.ends[which], self.rows[which])


class WordPicker:
    """Picks each eligible word with probability ``1 - alpha``."""

    def __init__(
        self, clean: PackedText, alpha: float, keep_negation: bool, keep_names: bool
    ) -> None:
        self._alpha, self._keep_negation, self._keep_names = alpha, keep_negation, bool(keep_names)
        self._clean_words = _find_words(*clean, self._keep_names)

    def pick(
        self, draft: Draft, active: np.ndarray, protected: ProtectedSpans, rng: np.random.Generator
    ) -> Words:
        """Return the words to change in this draw."""
        spans, firsts = (
            self._clean_words if draft.is_clean else _find_words(*draft.text, self._keep_names)
        )
        words = Words(
            *_locate(draft.text.bounds, spans, firsts, rng.random(len(spans)) >= self._alpha)
        )
        allowed = active[words.rows] & ~protected.overlap(words.starts, words.ends)
        if self._keep_negation:  # looked up only now, for the few words that were picked
            allowed &= ~_which_reverse(draft.text.codes, words.starts, words.ends, reverser_table())
        return words.take(allowed)


def find_words(text: PackedText, keep_names: bool) -> Words:
    """Find runs of letters, with inner hyphens and apostrophes, outside URLs and numbers."""
    spans, firsts = _find_words(*text, keep_names)
    return Words(*_locate(text.bounds, spans, firsts, np.ones(len(spans), bool)))


@functools.cache
def reverser_table() -> np.ndarray:
    """Open addressing: a word's hash is in the first free slot from where it points."""
    table = np.zeros(2048, np.int64)
    for word in sorted(MEANING_REVERSERS):
        value = word_hash(encode(word), 0, len(word))
        table[_slot(table, value)] = value
    return table


@kernel
def _slot(table: np.ndarray, value: int) -> int:
    slot = (value >> 20) & (len(table) - 1)
    while table[slot] != 0 and table[slot] != value:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel
def reverses(codes: np.ndarray, start: int, end: int, table: np.ndarray) -> bool:
    """Tell whether the word, or a part of it between hyphens, reverses meaning."""
    for position in range(start, end + 1):
        if position == end or codes[position] == _HYPHEN:
            if table[_slot(table, word_hash(codes, start, position))] != 0:
                return True
            start = position + 1
    # The first half of "n 't" or "don 't", as some corpora write them.
    return (
        end + 2 < len(codes)
        and lower(codes[end - 1]) == _N
        and lower(codes[end + 1]) == _APOSTROPHE
        and lower(codes[end + 2]) == _T
    )


@kernel
def _which_reverse(
    codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, table: np.ndarray
) -> np.ndarray:
    found = np.empty(len(starts), np.bool_)
    for k in range(len(starts)):
        found[k] = reverses(codes, starts[k], ends[k], table)
    return found


@kernel
def _locate(
    bounds: np.ndarray, spans: np.ndarray, firsts: np.ndarray, chosen: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the starts, ends and rows of the chosen words."""
    numbers = np.flatnonzero(chosen)
    starts, ends, rows = np.empty_like(numbers), np.empty_like(numbers), np.empty_like(numbers)
    row = 0
    for k, number in enumerate(numbers):
        while firsts[row + 1] <= number:
            row += 1
        starts[k], ends[k], rows[k] = (
            bounds[row] + spans[number, 0],
            bounds[row] + spans[number, 1],
            row,
        )
    return starts, ends, rows


@kernel
def _find_words(
    codes: np.ndarray, bounds: np.ndarray, keep_names: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Return each word's span within its row, and the number of each row's first word.

    The form is compact because touching fresh memory is much of a first pass's time.
    """
    spans, firsts = np.empty((len(codes) // 2 + 1, 2), np.int32), np.zeros(len(bounds), np.int64)
    count = 0
    for row in range(len(bounds) - 1):
        shouted = True
        for position in range(bounds[row], bounds[row + 1]):
            if kind(codes[position]) == LETTER:
                shouted = False
                break
        position, run_began, in_code, sentence_begins = bounds[row], count, False, True
        while position < bounds[row + 1]:
            code = codes[position]
            if kind(code) < LETTER:
                if kind(code) == SPACE:  # the end of a run of non-space characters
                    count = run_began if in_code else count
                    run_began, in_code = count, False
                elif kind(code) == DIGIT or (code < 128 and _MARKS_CODE[code]):
                    in_code = True
                sentence_begins |= code < 128 and _ENDS_SENTENCE[code]
                position += 1
                continue
            start, capitals = position, 0
            while _A <= codes[position] <= _Z:  # the usual case, without a look-up
                position += 1
            while kind(codes[position]) >= LETTER or (
                (codes[position] == _HYPHEN or lower(codes[position]) == _APOSTROPHE)
                and kind(codes[position + 1]) >= LETTER
            ):
                capitals += kind(codes[position]) == CAPITAL
                position += 1
            in_code |= codes[position] == _FULL_STOP and kind(codes[position + 1]) >= LETTER
            skip = position - start <= 2 and start > 0 and lower(codes[start - 1]) == _APOSTROPHE
            if keep_names and capitals and not shouted:
                pronoun = code == _I and kind(codes[start + 1]) < DIGIT
                name_follows = codes[position] == _BLANK and kind(codes[position + 1]) == CAPITAL
                ordinary = sentence_begins and capitals == 1 and kind(code) == CAPITAL
                skip |= not pronoun and (name_follows or not ordinary)
            if not skip:
                spans[count, 0], spans[count, 1] = start - bounds[row], position - bounds[row]
                count += 1
            sentence_begins = False
        firsts[row + 1] = count
    return spans[:count], firsts
