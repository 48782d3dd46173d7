"""Pretrained word vectors, memory-mapped so that processes share one copy."""

import functools
import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ._folders import build_once, cache_folder, file_stamp, private_folder
from ._pipelines import DEFAULT_PIPELINE, fetch_pipeline
from ._vector_files import read_vector_file

VectorSource: TypeAlias = "str | os.PathLike[str] | Mapping[str, Any] | WordVectors"

_SAMPLED_ROWS = 2000


@dataclass(frozen=True, eq=False)
class WordVectors:
    """A read-only table of word vectors, looked up by lower-cased word.

    Get one from :func:`load_vectors`. A word that the source only has with capitals takes the
    vector of its first (in the usual files, commonest) spelling.
    """

    matrix: np.ndarray
    hashes: np.ndarray  # of the words, sorted
    hash_rows: np.ndarray  # the row of `matrix` for each hash
    spelling: np.ndarray  # the words in the source's order, as UTF-8 with NUL between them

    @classmethod
    def from_words(
        cls, words: Iterable[str], matrix: np.ndarray, rows: Iterable[int] | None = None
    ) -> "WordVectors":
        """Index ``matrix`` by ``words``, whose rows are ``rows`` or else 0, 1, 2 and so on."""
        row_of: dict[str, int] = {}
        for word, row in zip(words, range(len(matrix)) if rows is None else rows, strict=True):
            lower = word.lower().replace("\0", "")
            if lower == word or lower not in row_of:
                row_of[lower] = row
        hashes = _hash_words(row_of)
        order = np.argsort(hashes)
        spelling = np.frombuffer("\0".join(row_of).encode("utf-8", "replace"), np.uint8)
        return cls(matrix, hashes[order], np.fromiter(row_of.values(), np.int64)[order], spelling)

    def __deepcopy__(self, memo: dict[int, Any]) -> "WordVectors":
        return self  # immutable, so that `clone` need not copy it

    def __repr__(self) -> str:
        return f"WordVectors({len(self.hashes)} words, {self.dim} dimensions)"

    @property
    def dim(self) -> int:
        """The length of a vector."""
        return self.matrix.shape[1]

    def words(self) -> list[str]:
        """Return the lower-cased words, in the source's order."""
        return self.spelling.tobytes().decode().split("\0")

    def lookup(self, words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """Return the vectors of lower-cased ``words`` (zero if unknown) and which were known."""
        hashes = _hash_words(words)
        places = np.minimum(np.searchsorted(self.hashes, hashes), len(self.hashes) - 1)
        known = self.hashes[places] == hashes
        vectors = np.asarray(self.matrix)[self.hash_rows[places]].astype(np.float32, copy=False)
        vectors[~known] = 0
        return vectors, known

    def unit_vectors(self, words: Sequence[str]) -> np.ndarray:
        """Return the vectors of ``words`` at length one, or zero if unknown."""
        vectors, _ = self.lookup(words)
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)

    @functools.cached_property
    def fingerprint(self) -> str:
        """A digest of all the words and a spread of the vectors, the same on every machine."""
        digest = hashlib.sha256(self.hashes.tobytes() + self.hash_rows.tobytes())
        step = max(1, len(self.matrix) // _SAMPLED_ROWS)
        digest.update(np.ascontiguousarray(self.matrix[::step], np.float32).tobytes())
        return digest.hexdigest()[:16]

    @functools.cached_property
    def typical_value(self) -> float:
        """The root mean square of the first vectors' values."""
        return float(np.sqrt(np.mean(np.square(self.matrix[:_SAMPLED_ROWS], dtype=np.float64))))


def load_vectors(source: VectorSource = DEFAULT_PIPELINE) -> WordVectors:
    """Open word vectors.

    Parameters
    ----------
    source : str, path, mapping or WordVectors
        The name or folder of a spaCy pipeline; a word2vec (binary or text) or GloVe file, which
        may be gzipped; or a mapping from words to vectors. A file is converted once into the
        cache and memory-mapped from there.

    Returns
    -------
    WordVectors

    Examples
    --------
    >>> vectors = load_vectors({"good": [1.0, 0.0], "Paris": [0.0, 2.0]})
    >>> vectors.lookup(["paris", "zzqx"])
    (array([[0., 2.], [0., 0.]], dtype=float32), array([ True, False]))
    """
    if isinstance(source, WordVectors):
        return source
    if isinstance(source, Mapping):
        shapes = {np.shape(vector) for vector in source.values()}
        if len(shapes) != 1 or len(shapes.pop()) != 1:
            raise ValueError("A mapping of word vectors needs one or more vectors, of one length.")
        matrix = np.array(list(source.values()), dtype=np.float32)
        return WordVectors.from_words(source, _finite(matrix, "The mapping"))
    if Path(source).is_file():
        return _from_file(Path(source), file_stamp(Path(source)))
    folder = fetch_pipeline(source).resolve()
    return _from_pipeline(folder, file_stamp(folder / "vocab" / "vectors"))


def _finite(matrix: np.ndarray, source: object) -> np.ndarray:
    if not np.isfinite(matrix.sum(dtype=np.float64)):
        raise ValueError(f"{source} has a word vector with NaN or infinity in it.")
    return matrix


def _hash_words(words: Iterable[str]) -> np.ndarray:
    blake = hashlib.blake2s
    digests = [blake(word.encode("utf-8", "replace"), digest_size=8).digest() for word in words]
    return np.frombuffer(b"".join(digests), "<u8")


@functools.lru_cache(maxsize=4)
def _from_file(path: Path, stamp: str) -> WordVectors:
    def convert() -> WordVectors:
        words, matrix = read_vector_file(path)
        return WordVectors.from_words(words, _finite(matrix, path))

    return _cached(stamp, convert, matrix=None)


@functools.lru_cache(maxsize=4)
def _from_pipeline(folder: Path, stamp: str) -> WordVectors:
    matrix = np.load(folder / "vocab" / "vectors", mmap_mode="r")
    if matrix.size == 0:
        raise ValueError(f"The spaCy pipeline in {folder} has no word vectors.")

    def convert() -> WordVectors:
        import srsly
        from spacy.strings import get_string_id

        row_of = srsly.read_msgpack(folder / "vocab" / "key2row")
        strings = json.loads((folder / "vocab" / "strings.json").read_bytes())
        word_of = {get_string_id(word): word for word in strings}
        keys = [key for key in row_of if key in word_of]
        return WordVectors.from_words(map(word_of.__getitem__, keys), matrix, map(row_of.get, keys))

    return _cached(stamp, convert, matrix=matrix)


def _cached(
    stamp: str, convert: Callable[[], WordVectors], matrix: np.ndarray | None
) -> WordVectors:
    """Open the cache's copy of ``convert()``; ``matrix`` is given if it needs no copy."""
    folder = cache_folder() / "vectors" / hashlib.sha256(stamp.encode()).hexdigest()[:24]
    convert = functools.cache(convert)

    def write(partial: Path) -> None:
        partial.mkdir()
        vectors = convert()
        if matrix is None:
            np.save(partial / "matrix.npy", vectors.matrix)
        index = {name: getattr(vectors, name) for name in ("hashes", "hash_rows", "spelling")}
        save_file(index, partial / "index.safetensors")
        (partial / "fingerprint").write_text(vectors.fingerprint)

    try:
        if not folder.exists():
            private_folder("vectors")
        build_once(folder, write)
        mapped = np.load(folder / "matrix.npy", mmap_mode="r") if matrix is None else matrix
        vectors = WordVectors(mapped, **load_file(folder / "index.safetensors"))
        if vectors.fingerprint == (folder / "fingerprint").read_text():
            return vectors
    except (OSError, ValueError, EOFError, TypeError, SafetensorError):
        pass
    # Damaged or unwritable: do without, and let the next process try afresh.
    shutil.rmtree(folder, ignore_errors=True)
    return convert()
