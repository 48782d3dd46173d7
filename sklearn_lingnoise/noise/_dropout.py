"""Word dropout."""

from dataclasses import dataclass

import numpy as np

from ._draft import Draft
from ._edits import Edits
from ._gaps import close_gaps
from ._protection import ProtectedSpans
from ._sampler import Corpus, Plan
from ._word_noise import WordNoise
from ._words import WordPicker


class WordDropout(WordNoise):
    """Delete words at random. It needs no spaCy model.

    Punctuation, numbers and URLs stay. A text that would lose all its words keeps one.

    Parameters
    ----------
    alpha : float, default=0.9
        The probability that an eligible word is left alone.
    keep_negation : bool, default=True
        Leave words that reverse meaning, such as *not* and *too*, alone.
    keep_names : bool, default=True
        Leave capitalised words alone, except *I* and a lone one that opens a sentence.
    protect : str, compiled pattern or a list of them, default=None
        Words, phrases (whole, in any case) and patterns that stay verbatim.
    random_state : int, NumPy generator or None, default=None
        Seeds the draws.

    Examples
    --------
    >>> WordDropout(alpha=0).perturb(["It is not a film for Anna."])
    ['not Anna.']
    """

    def _plan(self, corpus: Corpus) -> Plan:
        return _DropoutPlan(self._picker(corpus))


@dataclass(frozen=True)
class _DropoutPlan:
    picker: WordPicker

    def draw(
        self, draft: Draft, active: np.ndarray, protected: ProtectedSpans, rng: np.random.Generator
    ) -> Edits:
        words = self.picker.pick(draft, active, protected, rng)
        edits = close_gaps(draft.text, words.starts, words.ends)
        # Rows with picked words but no edit would have been emptied.
        picked = np.bincount(words.rows, minlength=len(active))
        refused = picked > 0
        refused[draft.text.rows_of(edits.starts)] = False
        if refused.any():
            firsts = np.cumsum(picked) - picked
            spared = firsts[refused] + rng.integers(picked[refused])
            words = words.take(np.delete(np.arange(len(words.rows)), spared))
            edits = close_gaps(draft.text, words.starts, words.ends)
        return edits
