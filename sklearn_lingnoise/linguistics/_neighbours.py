"""Each word's nearest neighbours among word vectors, as a compact table."""

import contextlib
import functools
import os
import tempfile
from collections.abc import Iterable, Iterator
from itertools import accumulate, islice
from numbers import Integral, Real
from pathlib import Path
from typing import TypeAlias

import numpy as np
from sklearn.utils import check_scalar
from tqdm.auto import tqdm

from .._compiled import kernel
from ..resources._folders import build_once, private_folder
from ..resources._vectors import VectorSource, load_vectors
from ._tables import read_table, write_table
from ._wordnet import WordNet

Vocabulary: TypeAlias = Iterable[str] | None

_DEFAULT_WORDS = 100_000
_BLOCK = 1024
_ALWAYS_KEPT = 5
_VERSION = 1


class Neighbours:
    """A table made by :func:`compile_neighbours`."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        table = read_table("neighbours", path)
        self._words, self._rows, self._drops = table["words"], table["rows"], table["drops"]
        self._row_of = {word: row for row, word in enumerate(self._words)}

    def __contains__(self, word: str) -> bool:
        return word in self._row_of

    def of(self, word: str) -> dict[str, float]:
        """Return a lower-cased word's neighbours, nearest first, with their cosines."""
        if (row := self._row_of.get(word)) is None:
            return {}
        neighbours = [self._words[int(number)] for number in self._rows[row].split()]
        drops = accumulate(map(int, self._drops[row].split()))
        return {other: (100 - drop) / 100 for other, drop in zip(neighbours, drops, strict=True)}


def compile_neighbours(
    path: str | os.PathLike[str],
    vectors: VectorSource,
    *,
    vocabulary: Vocabulary = None,
    n_neighbours: int = 20,
    min_similarity: float = 0.25,
) -> Path:
    """Compile word vectors into the table that ``CounterFittedNoise(neighbours=path)`` reads.

    Every word gets its five nearest. To keep the table small, those further off are kept only
    between dictionary forms (WordNet's lemmas) that share a part of speech, since the noise uses
    no others by default.

    Parameters
    ----------
    path : str or path
        The file to write.
    vectors : str, path, mapping or WordVectors
        Usually the result of :func:`counter_fit`.
    vocabulary : iterable of str, optional
        The words of the table, of which those without a vector are left out. By default, the first
        100,000 that are made of letters. The time taken grows with the square of their number.
    n_neighbours : int, default=20
        The most dictionary forms to keep for a word.
    min_similarity : float, default=0.25
        The least cosine of a neighbour beyond the fifth.

    Returns
    -------
    Path
        The file written.

    Examples
    --------
    >>> from tempfile import TemporaryDirectory
    >>> from sklearn_lingnoise import CounterFittedNoise
    >>> vectors = {"film": [1, 0.1], "picture": [1, 0.2], "battery": [0, 1]}
    >>> with TemporaryDirectory() as folder:
    ...     table = compile_neighbours(f"{folder}/mine.json.xz", vectors)
    ...     CounterFittedNoise(alpha=0, neighbours=table).perturb(["We saw two films."])
    ['We saw two pictures.']
    """
    check_scalar(n_neighbours, "n_neighbours", Integral, min_val=1)
    check_scalar(min_similarity, "min_similarity", Real, min_val=-1, max_val=1)
    words, units = unit_rows(vectors, vocabulary)
    rows, cosines = nearest_rows(units, 5 * n_neighbours)  # most are of another form or part
    wordnet = WordNet()
    parts = np.array([[bool(wordnet.senses(word, part)) for part in "nvar"] for word in words])
    kept = (parts[:, None] & parts[rows]).any(axis=2) & (cosines >= min_similarity)
    kept &= kept.cumsum(axis=1) <= n_neighbours
    kept[:, :_ALWAYS_KEPT] = True
    percent = np.rint(100 * cosines).astype(int)
    content = {
        "words": words,
        "rows": [_spaced(row[keep]) for row, keep in zip(rows, kept, strict=True)],
        # Differences of sorted cosines are small numbers, which compress well.
        "drops": [
            _spaced(-np.diff(row[keep], prepend=100))
            for row, keep in zip(percent, kept, strict=True)
        ],
    }
    return write_table(path, "neighbours", content)


def neighbours_recipe(vectors: VectorSource) -> str:
    """Name the table of ``vectors`` for cache keys, without compiling it."""
    return f"neighbours-{_VERSION}-{load_vectors(vectors).fingerprint}"


def neighbours_among(vectors: VectorSource) -> Neighbours:
    """Return the table of ``vectors``, which is compiled once into the cache."""
    compile_into = functools.partial(compile_neighbours, vectors=vectors)
    name = f"{neighbours_recipe(vectors)}.json.xz"
    try:
        return Neighbours(build_once(private_folder("vectors") / name, compile_into))
    except (OSError, ValueError):
        # Damaged or unwritable: do without, and let the next process try afresh.
        with contextlib.suppress(OSError):
            (private_folder("vectors") / name).unlink()
    with tempfile.TemporaryDirectory() as folder:
        return Neighbours(compile_into(Path(folder, name)))


def _spaced(numbers: np.ndarray) -> str:
    return " ".join(map(str, numbers.tolist()))


def unit_rows(vectors: VectorSource, vocabulary: Vocabulary) -> tuple[list[str], np.ndarray]:
    """Return the vocabulary's words that have a vector, in the source's order, and unit vectors."""
    if isinstance(vocabulary, str | os.PathLike):
        raise TypeError(f"vocabulary must be a list of words, not {vocabulary!r}.")
    table = load_vectors(vectors)
    if vocabulary is None:
        words = list(islice(filter(str.isalpha, table.words()), _DEFAULT_WORDS))
    else:
        wanted = {word.lower() for word in vocabulary}
        words = [word for word in table.words() if word in wanted]
    units = table.unit_vectors(words)
    usable = np.flatnonzero(units.any(axis=1))
    if len(usable) < 2:
        raise ValueError("Fewer than two words of the vocabulary have a vector.")
    return [words[row] for row in usable], units[usable]


def similarity_blocks(units: np.ndarray) -> Iterator[tuple[int, int, np.ndarray]]:
    """Yield the top row, left column and values of the tiles of the cosines' upper triangle."""
    starts = range(0, len(units), _BLOCK)
    corners = [(top, left) for top in starts for left in starts if left >= top]
    for top, left in tqdm(corners, desc="Neighbours", delay=2, disable=None, leave=False):
        yield top, left, units[top : top + _BLOCK] @ units[left : left + _BLOCK].T


def nearest_rows(units: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Return each row's ``count`` nearest other rows, nearest first, and their cosines."""
    shape = len(units), min(count, len(units) - 1)
    rows, cosines = np.zeros(shape, np.int32), np.full(shape, -2, np.float32)
    for top, left, block in similarity_blocks(units):
        _keep_nearest(block, top, left, rows, cosines)
    return rows, cosines


@kernel
def _keep_nearest(
    block: np.ndarray, top: int, left: int, rows: np.ndarray, cosines: np.ndarray
) -> None:
    furthest = cosines[left : left + block.shape[1], -1].copy()  # contiguous, for the inner loop
    for row in range(block.shape[0]):
        floor = cosines[top + row, -1]
        for column in range(row + 1 if top == left else 0, block.shape[1]):
            cosine = block[row, column]
            if cosine > floor or cosine > furthest[column]:
                _insert(rows[top + row], cosines[top + row], left + column, cosine)
                _insert(rows[left + column], cosines[left + column], top + row, cosine)
                floor, furthest[column] = cosines[top + row, -1], cosines[left + column, -1]


@kernel
def _insert(rows: np.ndarray, cosines: np.ndarray, row: int, cosine: float) -> None:
    place = len(rows) - 1
    if cosine > cosines[place]:
        while place and cosine > cosines[place - 1]:
            rows[place], cosines[place] = rows[place - 1], cosines[place - 1]
            place -= 1
        rows[place], cosines[place] = row, cosine
