"""Readers of the formats that are text: CSV, TSV, JSON Lines and a text a line."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TextIO

from ._cells import SAMPLE_SIZE, Record, is_number
from ._columns import LABEL_NAMES, TEXT_NAMES
from ._contents import Contents
from ._delimited import delimited_records
from ._layout import (
    certain_header,
    find_header,
    find_separator,
    fitted,
    named_width,
    numbered_columns,
    usual_width,
)

FASTTEXT_PREFIX = "__label__"
SUFFIX_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}
JSON_LINES_SUFFIXES = {".jsonl", ".ndjson", ".json"}

_FASTTEXT_LABEL = re.compile(rf"(?<!\S){FASTTEXT_PREFIX}(\S*)[ \t]?")
_JSON_OBJECT_START = re.compile(r'\s*\{\s*"(?:[^"\\]|\\.)*"\s*:')
_LABEL_WORD = re.compile(r"[^,;|\"]+")


def read_text(stream: TextIO, suffix: str, wanted: Sequence[str], *, labelled: bool) -> Contents:
    """Read a text stream in the format that its suffix and first lines show.

    ``wanted`` has the columns that the user gave. Unless the rows must be ``labelled``,
    what is in no other format is plain text.
    """
    # Unlike a terminal's stream, a generator stays finished after one Ctrl-D.
    rest = (line for line in stream)
    head = _head(rest)
    lines = chain(head, rest)
    filled = [line for line in head if line.strip()]
    if not filled:
        if labelled or suffix in SUFFIX_SEPARATORS:
            raise ValueError("the file is empty")
        return _read_plain(lines)
    if suffix in SUFFIX_SEPARATORS:
        separator = find_separator(head, wanted) or SUFFIX_SEPARATORS[suffix]
        return _read_delimited(head, lines, separator, wanted)
    if suffix in JSON_LINES_SUFFIXES or _JSON_OBJECT_START.match(filled[0]):
        return _read_json_lines(head, lines, stream)
    if 2 * sum(_FASTTEXT_LABEL.search(line) is not None for line in filled) >= len(filled):
        return Contents("fasttext", ["label", "text"], _fasttext_records(lines), _gap(filled[0]))
    if not labelled and not wanted and suffix in ("", ".txt"):
        return _read_plain(lines)
    return _read_undeclared(head, lines, wanted, labelled=labelled)


def _head(lines: Iterator[str]) -> list[str]:
    head: list[str] = []
    n_filled = 0
    for line in lines:
        head.append(line)
        n_filled += bool(line.strip())
        if n_filled == SAMPLE_SIZE:
            break
    return head


def _read_undeclared(
    head: list[str], lines: Iterator[str], wanted: Sequence[str], *, labelled: bool
) -> Contents:
    """Tell a table from ``<label> <text>`` lines and plain text, which all end in .txt."""
    separator = find_separator(head, wanted)
    if separator and (
        separator == "\t"
        or certain_header(list(delimited_records(head, separator)), wanted) is not None
    ):
        return _read_delimited(head, lines, separator, wanted)
    if not labelled and head[0].strip() in wanted:
        return _read_delimited(head, lines, "\t", wanted)  # A header above a single column.
    first_words = [line.split(maxsplit=1)[0] for line in head if line.strip()]
    numeric = 2 * sum(map(is_number, first_words)) > len(first_words)
    by_number = any(name.isdecimal() for name in wanted)
    if numeric or _are_word_labels(first_words):
        return _read_labelled_lines(lines, numeric=numeric)
    if separator and (labelled or by_number or set(wanted) - {"text"}):
        return _read_delimited(head, lines, separator, wanted)
    if "2" in wanted:
        return _read_labelled_lines(lines, numeric=False)
    if labelled:
        raise ValueError(
            "found no labels: the file is not a table, JSON Lines or fastText; if each line's "
            "first word is its label, pass label=1, text=2 (--label 1 --text 2 on the command)"
        )
    return _read_plain(lines)


def _are_word_labels(first_words: list[str]) -> bool:
    # Labels repeat far more than the first words of sentences do.
    n_lines = len(first_words)
    most_classes = max(min(10, (n_lines + 1) // 2), n_lines // 4)
    return len(set(first_words)) <= most_classes and all(map(_LABEL_WORD.fullmatch, first_words))


def _read_delimited(
    head: list[str], lines: Iterator[str], separator: str, wanted: Sequence[str]
) -> Contents:
    sample = list(delimited_records(head, separator))
    if not sample:
        raise ValueError("the file is empty")
    header = find_header(sample, wanted)
    if header is None:
        columns = numbered_columns(usual_width(sample))
        records = delimited_records(lines, separator, len(columns))
    else:
        columns = [name.strip() for name in sample[header][1]]
        start = int(sample[header][0])
        records = delimited_records(
            islice(lines, start - 1, None), separator, named_width(columns), first_line=start
        )
        next(records)
    records = fitted(records, columns, ragged=False)
    return Contents("delimited", columns, records, separator, has_header=header is not None)


def _read_json_lines(head: list[str], lines: Iterable[str], stream: TextIO) -> Contents:
    # Any line may bring a new key, so a file is read twice; a pipe can only be sampled.
    rereadable = stream.seekable()
    objects = _json_objects(lines if rereadable else head)
    columns = list(dict.fromkeys(key for _, row in objects for key in row))
    if rereadable:
        stream.seek(0)
        lines = stream
    return Contents("jsonl", columns, _json_records(lines, columns))


def _json_objects(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        problem = f"line {number} is not a JSON object"
        try:
            # Files that were joined with cat have a byte-order mark at each seam.
            row = json.loads(line.lstrip("\ufeff"), strict=False)
        except json.JSONDecodeError as error:
            raise ValueError(f"{problem} ({error.msg}); JSON Lines has one a line") from error
        if not isinstance(row, dict):
            raise ValueError(f"{problem}; JSON Lines has one a line")
        yield number, row


def _json_records(lines: Iterable[str], columns: list[str]) -> Iterator[Record]:
    for number, row in _json_objects(lines):
        if new_keys := row.keys() - columns:
            raise ValueError(
                f"line {number} has the key {min(new_keys)!r}, which the first {SAMPLE_SIZE} "
                "lines lack; pass a file instead of a pipe"
            )
        yield number, [row.get(column) for column in columns]


def _gap(line: str) -> str:
    return "\t" if re.match(r"\S+\t", line) else " "


def _fasttext_records(lines: Iterable[str]) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        labels = _FASTTEXT_LABEL.findall(line)
        if len(labels) > 1:
            raise ValueError(f"line {number} has {len(labels)} labels; a text can have only one")
        yield number, ["".join(labels), _FASTTEXT_LABEL.sub("", line.rstrip("\r\n"))]


def _read_labelled_lines(lines: Iterable[str], *, numeric: bool) -> Contents:
    return Contents("labelled_lines", ["label", "text"], _labelled_records(lines, numeric), " ")


def _labelled_records(lines: Iterable[str], numeric: bool) -> Iterator[Record]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        label, text, *_ = *line.rstrip("\r\n").split(maxsplit=1), ""
        if number == 1 and label.lower() in LABEL_NAMES and text.strip().lower() in TEXT_NAMES:
            continue
        if numeric and not is_number(label):
            raise ValueError(
                f"line {number} starts with {label[:30]!r} where other lines have a numeric label"
            )
        yield number, [label, text]


def _read_plain(lines: Iterable[str]) -> Contents:
    records = ((number, [line.rstrip("\r\n")]) for number, line in enumerate(lines, 1))
    return Contents("plain", ["text"], records)
