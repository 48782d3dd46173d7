"""How often people delete a subtree, by its label and its parent's."""

import difflib
import os
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Mapping
from itertools import accumulate
from pathlib import Path

import numpy as np

from ..resources._pipelines import DEFAULT_PIPELINE
from ._analysis import analyse
from ._compression_guards import NO_GUARDS, Guards, Subtree, deletable_subtrees
from ._compression_tree import Tree
from ._tables import read_table, write_table

# By label and then parent's label: the subtrees deleted and the subtrees seen.
Counts = Mapping[str, Mapping[str, list[int]]]

_PRIOR_WEIGHT = 10
_REMNANT = 0.25  # people often keep a word or two of a clause that they drop
# The guards on names and sentiment cost what the genre makes them cost, and news is full of names.
_FITTED_GUARDS = Guards(keep_polarity=False, keep_names=False)
_STRENGTHS = np.arange(1, 201) / 20
_WORD = re.compile(r"[^\W_]+")


class DeletionRates:
    """Counts as probabilities: a pair of labels leans on its label's rate, and that on all."""

    def __init__(self, counts: Counts) -> None:
        self._counts = counts
        totals = {label: np.sum(list(row.values()), axis=0) for label, row in counts.items()}
        deleted, seen = sum(totals.values(), np.zeros(2))
        self._overall = deleted / max(seen, 1)
        self._by_label = {
            label: _smoothed(pair[0], pair[1], self._overall) for label, pair in totals.items()
        }

    def of(self, subtree: Subtree) -> float:
        """Return the probability that people delete a subtree, given that its parent stays."""
        deleted, seen = self._counts.get(subtree.label, {}).get(subtree.parent_label, (0, 0))
        return _smoothed(deleted, seen, self._by_label.get(subtree.label, self._overall))


def _smoothed(deleted: int, seen: int, prior: float) -> float:
    return float((deleted + _PRIOR_WEIGHT * prior) / (seen + _PRIOR_WEIGHT))


def read_compression(path: str | os.PathLike[str] | None) -> tuple[Counts, float]:
    """Return a table's counts and its fitted strength."""
    table = read_table("compression", path)
    return table["counts"], table["strength"]


def compile_compression(
    path: str | os.PathLike[str],
    pairs: Iterable[tuple[str, str]],
    pipeline: str | os.PathLike[str] = DEFAULT_PIPELINE,
) -> Path:
    """Count which subtrees people delete, for ``CompressionNoise(counts=path)``.

    A subtree counts as deleted if the compression has under a quarter of its words. The table also
    holds the strength for ``strength="auto"``.

    Parameters
    ----------
    path : str or path
        The file to write.
    pairs : iterable of (str, str)
        Sentences, each with a version made by deleting words. Case and punctuation are ignored.
    pipeline : str or path, default="en_core_web_lg"
        The spaCy pipeline that parses the sentences.

    Returns
    -------
    Path
        The file written.

    Examples
    --------
    >>> import pathlib, tempfile
    >>> pairs = [("The old dog barked.", "The dog barked.")]
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     compile_compression(pathlib.Path(folder, "mine.json.xz"), pairs).name
    'mine.json.xz'
    """
    sentences, compressions = _checked(pairs)
    trees = [Tree(analysis) for analysis in analyse(sentences, pipeline)]
    kept = [_kept_tokens(tree, short) for tree, short in zip(trees, compressions, strict=True)]
    counts: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(lambda: [0, 0]))
    for tree, kept_here in zip(trees, kept, strict=True):
        kept_before, deleted_until = [0, *accumulate(kept_here)], 0
        for first, last, _, label, parent_label in deletable_subtrees(tree, NO_GUARDS):
            if last > deleted_until:  # else it went with an ancestor
                words = tree.words_before[last] - tree.words_before[first]
                deleted = kept_before[last] - kept_before[first] < _REMNANT * words
                deleted_until = last if deleted else deleted_until
                counts[label][parent_label][0] += deleted
                counts[label][parent_label][1] += 1
    if not counts:
        raise ValueError("The pairs hold no sentence with a subtree that could be deleted.")
    strength = _matching_strength(trees, DeletionRates(counts), sum(map(sum, kept)))
    return write_table(path, "compression", {"counts": counts, "strength": strength})


def _checked(pairs: Iterable[tuple[str, str]]) -> tuple[list[str], list[str]]:
    sentences, compressions = [], []
    for number, pair in enumerate(pairs):
        texts = list(pair) if isinstance(pair, Iterable) and not isinstance(pair, str) else []
        if len(texts) != 2 or not all(isinstance(text, str) for text in texts):
            raise ValueError(f"Pair {number} is not (sentence, compression) but {pair!r:.60}.")
        sentences.append(str(texts[0]))
        compressions.append(str(texts[1]))
    return sentences, compressions


def kept_words(sentence: str, compression: str) -> list[bool]:
    """Tell, for each run of letters and digits in a sentence, whether a compression has it."""
    long, short = ([word.lower() for word in _WORD.findall(t)] for t in (sentence, compression))
    kept = [False] * len(long)
    for start, _, size in difflib.SequenceMatcher(None, long, short, False).get_matching_blocks():
        kept[start : start + size] = [True] * size
    return kept


def _kept_tokens(tree: Tree, compression: str) -> list[bool]:
    text = tree.analysis.text
    word_ends, kept = [match.end() for match in _WORD.finditer(text)], kept_words(text, compression)
    return [
        is_word and kept[bisect_right(word_ends, start)]
        for is_word, start in zip(tree.is_word, tree.analysis.starts, strict=True)
    ]


def _matching_strength(trees: list[Tree], rates: DeletionRates, words_kept: int) -> float:
    """Return the strength at which the guarded noise is expected to keep this many words."""
    survivals = []
    for tree in trees:
        survival = np.ones(len(tree.words))
        for subtree in deletable_subtrees(tree, _FITTED_GUARDS):
            survival[subtree.first : subtree.last] *= 1 - rates.of(subtree)
        survivals.append(survival[np.array(tree.is_word, bool)])
    chances, words = np.unique(np.concatenate(survivals), return_counts=True)
    expected = np.array([words @ chances**strength for strength in _STRENGTHS])
    return float(_STRENGTHS[np.argmin(abs(expected - words_kept))])
