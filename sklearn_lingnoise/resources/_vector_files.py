"""Readers for word2vec and GloVe files."""

import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO, cast

import numpy as np

_HEADER = re.compile(rb"\s*(\d+) (\d+)\s*")
_BOM = b"\xef\xbb\xbf"
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")


def read_vector_file(path: Path) -> tuple[list[str], np.ndarray]:
    """Return the words and vectors of a word2vec (binary or text) or GloVe file, or its ``.gz``."""
    words, values = [], bytearray()
    with cast(IO[bytes], gzip.open(path) if path.suffix == ".gz" else path.open("rb")) as stream:
        try:
            for word, vector in _entries(stream, path):
                # The published word2vec file has a few words cut in the middle of a character.
                words.append(word.decode("utf-8", "replace"))
                values += vector
        except (EOFError, gzip.BadGzipFile, zlib.error) as error:
            raise ValueError(f"{path} is damaged or cut short: {error}") from error
    if not words:
        raise ValueError(f"{path} holds no word vectors.")
    return words, np.frombuffer(values, np.float32).reshape(len(words), -1)


def _entries(stream: IO[bytes], path: Path) -> Iterator[tuple[bytes, bytes]]:
    first = stream.readline().removeprefix(_BOM)
    header = _HEADER.fullmatch(first)
    if header is None:
        dim = max(len(first.split()) - 1, 0)
        yield from _text_entries([first], dim, path, first_line=1)
        yield from _text_entries(stream, dim, path, first_line=2)
        return
    count, dim = map(int, header.groups())
    binary = _CONTROL_BYTE.search(stream.read(4096)) or ".bin" in path.suffixes
    stream.seek(0)
    stream.readline()
    found = 0
    for entry in _binary_entries(stream, dim) if binary else _text_entries(stream, dim, path, 2):
        found += 1
        yield entry
    if found != count:
        raise ValueError(f"{path} announces {count} vectors but holds {found}: is it cut short?")


def _text_entries(
    lines: IO[bytes] | list[bytes], dim: int, path: Path, first_line: int
) -> Iterator[tuple[bytes, bytes]]:
    for number, line in enumerate(lines, first_line):
        if line.strip():
            # From the right, because some of GloVe's words contain spaces.
            word, *fields = line.rsplit(None, dim)
            try:
                vector = np.array(fields, dtype=np.float32).reshape(max(dim, 1))
            except ValueError:
                raise ValueError(
                    f"{path}, line {number}: expected a word and then {dim or 'some'} numbers."
                ) from None
            yield word, vector.tobytes()


def _binary_entries(stream: IO[bytes], dim: int) -> Iterator[tuple[bytes, bytes]]:
    pending = b""
    while block := stream.read(1 << 22):
        pending += block
        start = 0
        while 0 <= (space := pending.find(b" ", start)) < len(pending) - 4 * dim:
            end = space + 1 + 4 * dim
            yield pending[start:space].lstrip(b"\n"), pending[space + 1 : end]
            start = end
        pending = pending[start:]
