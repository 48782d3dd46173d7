"""Texts and labels from a user's own file."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ._cells import as_text, is_blank, is_number
from ._tables import Table, open_labelled_table

# Up to 18 digits fit in 64 bits. "007" and "+1" would not be written back the same.
_INTEGER = re.compile(r"(0|-?[1-9][0-9]{0,17})(\.0+)?")
_PLACES_SHOWN = 5


def read_labelled(
    path: str | Path, *, text: str | int | None = None, label: str | int | None = None
) -> tuple[list[str], np.ndarray]:
    """Read texts and their labels from a file or a folder.

    Parameters
    ----------
    path : str or Path
        A CSV, TSV, JSON Lines, .xlsx or Parquet file, a file of fastText's ``__label__``
        lines or of ``<label> <text>`` lines, or a folder with a subfolder a class.
    text, label : str or int, optional
        A column's name or 1-based number. By default each is inferred, if only one column
        can be meant.

    Returns
    -------
    X : list of str
        The texts, without surrounding white space.
    y : ndarray of shape (n_samples,)
        Integers if every label is written like ``1`` or ``1.0``, and otherwise strings.

    Raises
    ------
    ValueError
        If the columns are unclear, a row is malformed or no row has both text and label.
    OSError
        If the file cannot be opened.

    Warns
    -----
    UserWarning
        If rows were skipped for a blank text or label, or a label looks like a slip,
        such as ``Pos`` beside ``pos`` or ``n/a`` among numbers.
    """
    with open_labelled_table(path, text, label) as table:
        texts, labels, skipped = _collect(table)
    if not texts:
        raise ValueError(f"{table.name}: no row has both a text and a label")
    if skipped:
        plural = "s" * (len(skipped) > 1)
        places = ", ".join(skipped[:_PLACES_SHOWN]) + ", ..." * (len(skipped) > _PLACES_SHOWN)
        warnings.warn(
            f"{table.name}: skipped {len(skipped)} row{plural} with a blank text or label "
            f"({table.unit}{plural} {places})",
            stacklevel=2,
        )
    for doubt in _doubts(texts, labels):
        warnings.warn(f"{table.name}: {doubt}", stacklevel=2)
    return texts, _as_array(labels)


def _collect(table: Table) -> tuple[list[str], list[str], list[str]]:
    """Give the texts, the labels and the places of the rows that lack either."""
    assert table.label_column is not None
    texts, labels, skipped = [], [], []
    for place, cells in table.records:
        where = f"{table.name}: {table.unit} {place}"
        if isinstance(cells[table.label_column], list | dict):
            raise ValueError(f"{where} has a list or an object as its label; it needs one value")
        text = cells[table.text_column].strip()
        label = as_text(cells[table.label_column]).strip()
        # Files that were joined with cat repeat their header, byte-order mark and all.
        if (text.lstrip("\ufeff"), label.lstrip("\ufeff")) == (
            table.columns[table.text_column],
            table.columns[table.label_column],
        ):
            raise ValueError(f"{where} repeats the header; remove it")
        if text and label:
            texts.append(text.replace("\r\n", "\n").replace("\r", "\n"))
            # macOS stores accents as separate characters, which must not split a class.
            labels.append(unicodedata.normalize("NFC", label))
        elif not all(map(is_blank, cells)):
            skipped.append(str(place))
    return texts, labels, skipped


def _doubts(texts: list[str], labels: list[str]) -> Iterator[str]:
    """Describe labels that are read as written but are probably not meant as classes."""
    counts = Counter(labels)
    spellings: dict[str, str] = {}
    for label in counts:
        key = unicodedata.normalize("NFKC", label).casefold().rstrip(".")
        if (earlier := spellings.setdefault(key, label)) != label:
            yield (
                f"the labels {earlier!r} and {label!r} are read as different classes; "
                "spell them the same if they are one"
            )
            break
    words = [label for label in counts if not is_number(label)]
    if 0 < 2 * sum(counts[word] for word in words) < len(labels):
        yield (
            f"most labels are numbers, but {words[0]!r} is read as a class too; "
            "leave the label blank if it is missing"
        )
    if texts[-1].casefold().rstrip(":") in ("total", "totals", "sum") and counts[labels[-1]] == 1:
        yield f"the last row, {texts[-1]!r}, is read as a text; remove it if it sums up the others"


def _as_array(labels: list[str]) -> np.ndarray:
    if all(map(_INTEGER.fullmatch, set(labels))):
        return np.array([int(label.partition(".")[0]) for label in labels], dtype=np.int64)
    return np.array(labels, dtype=str)
