"""Counter-fitting (Mrkšić et al. 2016): word vectors moved to respect synonyms and antonyms."""

import os
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from sklearn.preprocessing import normalize
from sklearn.utils import check_scalar

from .._compiled import kernel
from ..resources._vectors import VectorSource, WordVectors, load_vectors
from ._neighbours import Vocabulary, similarity_blocks, unit_rows

Pairs: TypeAlias = str | os.PathLike[str] | Iterable[Sequence[str]]

# Behind the shipped neighbours. docs/counter-fitting.md says how they were chosen.
SHIPPED_SETTINGS = {"k1": 0.6, "k2": 0.2, "delta": 1.5, "anchor": 0.1, "drop_components": 30}
_COMMON_WORDS = 20_000


def counter_fit(
    vectors: VectorSource,
    synonyms: Pairs,
    antonyms: Pairs,
    *,
    vocabulary: Vocabulary = None,
    k1: float = 0.1,
    k2: float = 0.1,
    k3: float = 0.1,
    delta: float = 1.0,
    gamma: float = 0.0,
    rho: float = 0.2,
    epochs: int = 20,
    anchor: float = 0.0,
    drop_components: int = 0,
) -> WordVectors:
    """Push antonyms apart and pull synonyms together, while neighbours stay near each other.

    Distance is one minus the cosine. In each epoch, every word takes the mean of the gradient steps
    of its unmet constraints and returns to length one. The defaults are those of Mrkšić et al.

    Parameters
    ----------
    vectors : str, path, mapping or WordVectors
        See :func:`~sklearn_lingnoise.resources.load_vectors`. They are not changed.
    synonyms, antonyms : path or iterable of pairs of str
        Word pairs, or a file with one a line. Order, case and repeats do not matter. Pairs with a
        word outside the vocabulary are ignored, and a pair in both lists counts as antonyms.
    vocabulary : iterable of str, optional
        The words to fit, of which those without a vector are left out. By default, the first
        100,000 that are made of letters. The time taken grows with the square of their number.
    k1, k2, k3 : float, default=0.1
        The step sizes for antonyms, synonyms and neighbours.
    delta : float, default=1.0
        Antonyms repel while they are nearer than this.
    gamma : float, default=0.0
        Synonyms attract while they are further apart than this.
    rho : float, default=0.2
        Words that start within this distance attract while they are further apart than at first.
    epochs : int, default=20
        The number of steps.
    anchor : float, default=0.0
        The size of a further step, back towards where the word began. It keeps chains of synonyms
        (*good*, *goods*, *commodity*) from collapsing to a point.
    drop_components : int, default=0
        First centre the vectors and remove this many of their leading principal components, which
        tell more of a word's frequency and topic than of its meaning.

    Returns
    -------
    WordVectors
        The vocabulary's vectors, at length one.

    Examples
    --------
    >>> vectors = {"cheap": [1, 0.2, 0], "pricey": [1, -0.2, 0], "costly": [0.3, -0.5, 1]}
    >>> fitted = counter_fit(vectors, [("pricey", "costly")], [("cheap", "pricey")])
    >>> cheap, pricey, costly = fitted.unit_vectors(["cheap", "pricey", "costly"])
    >>> print(f"{pricey @ cheap:z.1f} {pricey @ costly:.1f}")
    0.0 1.0
    """
    for name, step in {"k1": k1, "k2": k2, "k3": k3, "anchor": anchor}.items():
        check_scalar(step, name, Real, min_val=0, max_val=1)
    for name, distance in {"delta": delta, "gamma": gamma, "rho": rho}.items():
        check_scalar(distance, name, Real, min_val=0, max_val=2)
    check_scalar(epochs, "epochs", Integral, min_val=0)

    words, units = unit_rows(vectors, vocabulary)
    check_scalar(
        drop_components,
        "drop_components",
        Integral,
        min_val=0,
        max_val=max(0, min(units.shape) - 2),
    )
    if drop_components:
        units = _without_components(units, drop_components)
    row_of = {word: row for row, word in enumerate(words)}
    repelled = _pair_rows(antonyms, row_of, "antonyms")
    attracted = _pair_rows(synonyms, row_of, "synonyms")
    if not len(repelled) and not len(attracted):
        raise ValueError("No pair of synonyms or antonyms has both its words in the vocabulary.")
    attracted = attracted[_absent_from(attracted, repelled)]
    near, cosines = _pairs_within(units, rho) if k3 else (attracted[:0], np.empty(0))
    preserved = _absent_from(near, repelled)

    pairs = np.concatenate([repelled, attracted, near[preserved]])
    counts = len(repelled), len(attracted), preserved.sum()
    steps = np.repeat([-k1, k2, k3], counts).astype(np.float32)
    targets = np.concatenate([np.repeat([1 - delta, 1 - gamma], counts[:2]), cosines[preserved]])
    _descend(units, pairs, steps, targets, float(anchor), epochs)
    return WordVectors.from_words(words, units)


def published_constraints(folder: Path) -> dict[str, Any]:
    """Read the lists of Mrkšić et al., as arguments for fitting the default vectors."""
    # Their vocabulary lacks words as common as "know" and "book".
    common = filter(str.isalpha, load_vectors().words()[:_COMMON_WORDS])
    return {
        "synonyms": _read_pairs(folder / "ppdb_synonyms.txt"),
        "antonyms": _read_pairs(folder / "ppdb_antonyms.txt", folder / "wordnet_antonyms.txt"),
        "vocabulary": [*(folder / "vocabulary.txt").read_text("utf-8").split(), *common],
    }


def _read_pairs(*paths: str | os.PathLike[str]) -> list[list[str]]:
    """Return the pairs in files that have two words a line."""
    pairs = []
    for path in paths:
        for number, line in enumerate(Path(path).read_text("utf-8-sig").splitlines(), 1):
            if len(pair := line.split()) == 2:
                pairs.append(pair)
            elif pair:
                raise ValueError(f"{path}, line {number}: expected two words, not {line!r}.")
    return pairs


def _pair_rows(pairs: Pairs, row_of: dict[str, int], name: str) -> np.ndarray:
    """Return the distinct pairs as rows of the matrix, the lower one first."""
    rows = []
    for pair in _read_pairs(pairs) if isinstance(pairs, str | os.PathLike) else pairs:
        if isinstance(pair, str | os.PathLike) or len(pair) != 2:
            raise ValueError(f"{name} must be one file or hold pairs of words, not {pair!r}.")
        low, high = sorted(row_of.get(word.lower(), -1) for word in pair)
        if 0 <= low < high:
            rows.append((low, high))
    return np.unique(np.array(rows, np.int64).reshape(-1, 2), axis=0)


def _without_components(units: np.ndarray, count: int) -> np.ndarray:
    centred = units - units[:_COMMON_WORDS].mean(axis=0)
    common = centred[:_COMMON_WORDS]
    leading = np.linalg.eigh(common.T @ common).eigenvectors[:, -count:]
    return normalize(centred - centred @ leading @ leading.T)


def _absent_from(pairs: np.ndarray, others: np.ndarray) -> np.ndarray:
    as_one_number = np.array([1 << 32, 1])
    return ~np.isin(pairs @ as_one_number, others @ as_one_number)


def _pairs_within(units: np.ndarray, distance: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the pairs of rows that are no further apart than ``distance``, and their cosines."""
    pairs, cosines = [], []
    for top, left, block in similarity_blocks(units):
        rows, columns = np.divmod(np.flatnonzero(block >= 1 - distance), block.shape[1])
        once = top + rows < left + columns
        pairs.append(np.column_stack([top + rows, left + columns])[once])
        cosines.append(block[rows, columns][once])
    return np.concatenate(pairs), np.concatenate(cosines)


@kernel
def _descend(
    units: np.ndarray,
    pairs: np.ndarray,
    steps: np.ndarray,
    targets: np.ndarray,
    anchor: float,
    epochs: int,
) -> None:
    """Move, in place, each pair whose cosine falls short of its target in its step's direction."""
    starts, moves, counts = units.copy(), np.zeros_like(units), np.zeros(len(units), np.float32)
    for _ in range(epochs):
        for pair in range(len(pairs)):
            one, other = pairs[pair, 0], pairs[pair, 1]
            cosine = _dot(units[one], units[other])
            # The margin keeps rounding from deciding whether an unmoved pair counts in the mean.
            if np.sign(steps[pair]) * (targets[pair] - cosine) > 1e-5:
                _add_step(moves[one], units[one], units[other], steps[pair])
                _add_step(moves[other], units[other], units[one], steps[pair])
                counts[one] += 1
                counts[other] += 1
        for row in np.flatnonzero(counts):
            unit, move = units[row], moves[row]
            move /= counts[row]
            _add_step(move, unit, starts[row], anchor)
            unit += move
            unit /= np.sqrt(_dot(unit, unit))
            move[:] = counts[row] = 0


@kernel
def _add_step(move: np.ndarray, unit: np.ndarray, towards: np.ndarray, step: float) -> None:
    """Add ``step`` times the gradient, at ``unit``, of its cosine with ``towards``."""
    cosine = _dot(unit, towards)
    for axis in range(len(move)):
        move[axis] += step * (towards[axis] - cosine * unit[axis])


@kernel
def _dot(one: np.ndarray, other: np.ndarray) -> float:
    total = np.float32(0)
    for axis in range(len(one)):
        total += one[axis] * other[axis]
    return float(total)
