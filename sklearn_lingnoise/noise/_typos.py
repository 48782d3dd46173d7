"""Typing errors."""

from dataclasses import dataclass

import numpy as np

from .._compiled import kernel
from .._packed_text import CAPITAL, LETTER, copy_span, kind, lower, upper
from ._draft import Draft
from ._edits import Edits
from ._protection import ProtectedSpans
from ._sampler import Corpus, Plan
from ._word_noise import WordNoise
from ._words import WordPicker, reverser_table, reverses

_SLIP, _SWAP, _DROP, _DOUBLE = range(4)


def _neighbouring_keys() -> tuple[np.ndarray, np.ndarray]:
    keyboard = (("qwertyuiop", 0.0), ("asdfghjkl", 0.25), ("zxcvbnm", 0.75))
    places = {
        ord(key): complex(column + indent, row)
        for row, (keys, indent) in enumerate(keyboard)
        for column, key in enumerate(keys)
    }
    neighbours, counts = np.zeros((128, 6), np.uint32), np.zeros(128, np.int64)
    for key, place in places.items():
        near = [other for other in places if 0 < abs(places[other] - place) < 1.3]
        neighbours[key, : len(near)], counts[key] = near, len(near)
    return neighbours, counts


_NEIGHBOURS, _NEIGHBOUR_COUNTS = _neighbouring_keys()


class TypoNoise(WordNoise):
    """Mistype words. It needs no spaCy model.

    A picked word gets one error, of four equally likely kinds: a neighbouring QWERTY key, two
    letters swapped, a letter dropped or a letter doubled. Numbers and URLs stay.

    Parameters
    ----------
    alpha : float, default=0.9
        The probability that an eligible word is left alone.
    keep_negation : bool, default=True
        Neither mistype nor produce words that reverse meaning, such as *not* and *too*.
    keep_names : bool, default=True
        Leave capitalised words alone, except *I* and a lone one that opens a sentence.
    protect : str, compiled pattern or a list of them, default=None
        Words, phrases (whole, in any case) and patterns that stay verbatim.
    random_state : int, NumPy generator or None, default=None
        Seeds the draws.

    Examples
    --------
    >>> TypoNoise(alpha=0, random_state=0).perturb(["Not worth $20."])
    ['Not w... $20.']
    """

    def _plan(self, corpus: Corpus) -> Plan:
        return _TypoPlan(self._picker(corpus), bool(self.keep_negation))


@dataclass(frozen=True)
class _TypoPlan:
    picker: WordPicker
    keep_negation: bool

    def draw(
        self, draft: Draft, active: np.ndarray, protected: ProtectedSpans, rng: np.random.Generator
    ) -> Edits:
        starts, ends, _ = self.picker.pick(draft, active, protected, rng)
        dice = rng.random((len(starts), 3))
        typos = _mistype(draft.text.codes, starts, ends, dice, reverser_table(), self.keep_negation)
        return Edits(starts, ends, *typos)


@kernel
def _mistype(
    text: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    dice: np.ndarray,
    reversers: np.ndarray,
    keep_negation: bool,
) -> tuple[np.ndarray, np.ndarray]:
    bounds = np.zeros(len(starts) + 1, np.int64)
    codes = np.zeros((ends - starts).sum() + len(starts), np.uint32)
    for k in range(len(starts)):
        at = starts[k] + int(dice[k, 0] * (ends[k] - starts[k]))
        at -= kind(text[at]) < LETTER  # hyphens and apostrophes follow a letter
        for attempt in range(4):  # if one kind of error cannot be made here, try the next
            error = (int(dice[k, 1] * 4) + attempt) % 4
            end = _make_error(text, starts[k], ends[k], at, error, dice[k, 2], codes, bounds[k])
            if end and not (keep_negation and reverses(codes[:end], bounds[k], end, reversers)):
                break
        else:
            end = copy_span(text, starts[k], ends[k], codes, bounds[k])
        bounds[k + 1] = end
    return bounds, codes[: bounds[-1]]


@kernel
def _make_error(
    text: np.ndarray,
    start: int,
    end: int,
    at: int,
    error: int,
    die: float,
    codes: np.ndarray,
    written: int,
) -> int:
    """Write the word with an error at ``at``, and return where it ends, or 0 if there is none."""
    at -= error == _SWAP and at + 1 == end and at > start
    written = copy_span(text, start, at, codes, written)
    key, capital = lower(text[at]), kind(text[at]) == CAPITAL
    if error == _SLIP and key < 128 and _NEIGHBOUR_COUNTS[key]:
        slip = _NEIGHBOURS[key, int(die * _NEIGHBOUR_COUNTS[key])]
        codes[written] = upper(slip) if capital else slip
        return copy_span(text, at + 1, end, codes, written + 1)
    if error == _SWAP and at + 1 < end and key != lower(text[at + 1]):
        if min(kind(text[at]), kind(text[at + 1])) < LETTER:
            return 0
        codes[written] = upper(text[at + 1]) if capital else lower(text[at + 1])
        codes[written + 1] = upper(key) if kind(text[at + 1]) == CAPITAL else key
        return copy_span(text, at + 2, end, codes, written + 2)
    if error == _DROP and end - start > 1:
        return copy_span(text, at + 1, end, codes, written)
    if error == _DOUBLE:
        codes[written] = text[at]
        return copy_span(text, at, end, codes, written + 1)
    return 0
