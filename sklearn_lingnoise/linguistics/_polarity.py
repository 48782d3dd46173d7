"""How positive or negative a word is, so that no substitute reverses a sentiment."""

import os
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from ..resources._pipelines import DEFAULT_PIPELINE
from ..resources._vectors import VectorSource, load_vectors
from ._tables import read_table, write_table

# Scores run from -1 to 1. Two words are opposite if each is this far to its own side of 0.
_OPPOSITE = 0.1
MAX_SHIFT = 0.45
_SCORED_WORDS = 150_000
_NEUTRAL_WORDS = 5_000


class Polarity:
    """The shipped table of word polarities."""

    def __init__(self) -> None:
        self._percent = read_table("polarity")

    def of(self, phrase: str) -> float:
        """Return the score of the most polar word of a lower-cased phrase."""
        return max((self._percent.get(word, 0) for word in phrase.split()), key=abs) / 100

    def agree(self, word: str, substitute: str, max_shift: float) -> bool:
        """Tell whether two phrases are neither opposite in polarity nor over ``max_shift`` apart."""
        low, high = sorted((self.of(word), self.of(substitute)))
        return high - low <= max_shift and not (low <= -_OPPOSITE and high >= _OPPOSITE)


def compile_polarity(
    path: str | os.PathLike[str],
    lexicon: Mapping[str, float],
    vectors: VectorSource = DEFAULT_PIPELINE,
) -> Path:
    """Extend a sentiment lexicon to the common words of ``vectors`` by ridge regression.

    Parameters
    ----------
    path : str or path
        The file to write.
    lexicon : mapping
        Lower-cased words and their ratings, from -1 to 1.
    vectors : str, path or mapping
        See :func:`~sklearn_lingnoise.resources.load_vectors`.

    Returns
    -------
    Path
        The file written.
    """
    from sklearn.linear_model import Ridge

    table = load_vectors(vectors)
    common = [word for word in table.words() if word.replace("-", "").isalpha()][:_SCORED_WORDS]
    rated = {word: lexicon[word] for word in common if word in lexicon}
    # A lexicon lists only polar words; common words that it omits show what neutral looks like.
    examples = dict.fromkeys(common[:_NEUTRAL_WORDS], 0.0) | rated
    weights = [1.0 if word in rated else 0.3 for word in examples]
    model = Ridge().fit(table.unit_vectors(list(examples)), list(examples.values()), weights)
    scores = np.clip(model.predict(table.unit_vectors(common)), -1, 1).tolist()
    percent = {
        word: round(100 * (score + rated.get(word, score)) / 2)
        for word, score in zip(common, scores, strict=True)
    }
    return write_table(path, "polarity", {w: p for w, p in percent.items() if abs(p) >= 5})
