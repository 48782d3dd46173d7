"""Which column holds the text, and which the label."""

import re
from collections.abc import Sequence
from typing import Any

from ._cells import as_text, is_number

TEXT_NAMES = {
    *("text", "texts", "sentence", "sentences", "review", "reviews", "review_text", "comment"),
    *("comments", "comment_text", "content", "body", "message", "tweet", "document", "phrase"),
    "utterance",
}
LABEL_NAMES = {
    *("label", "labels", "class", "target", "category", "sentiment", "polarity", "intent"),
    "topic",
}
BOOKKEEPING_NAMES = {"id", "idx", "index", "unnamed_0", "date", "time", "file", "url", "author"}

_TWO_WORDS = re.compile(r"[^\W\d_]\S*\s+\S*[^\W\d_]")


def plain_name(name: str) -> str:
    """Reduce a column name to what stays the same however it is typed."""
    return "_".join(re.findall(r"[^\W_]+", name.casefold())) or name.strip()


def named_column(columns: Sequence[str], wanted: str, role: str) -> int:
    """Find the column that the user gave by name or by 1-based number."""
    matches = [i for i, name in enumerate(columns) if name == wanted] or [
        i for i, name in enumerate(columns) if plain_name(name) == plain_name(wanted)
    ]
    if len(matches) > 1:
        raise ValueError(
            f"{len(matches)} columns are named {wanted!r}; give the {role} column's number "
            f"with {role}= (--{role} on the command)"
        )
    if matches:
        return matches[0]
    if wanted.isdecimal() and 1 <= int(wanted) <= len(columns):
        return int(wanted) - 1
    raise ValueError(f"no {role} column {wanted!r}; the columns are {_listed(columns)}")


def infer_text_column(
    columns: Sequence[str], sample: Sequence[list[Any]], label_column: int | None
) -> int:
    """Find the one column that can be the text, by its name or else by its values."""
    others = [i for i in range(len(columns)) if i != label_column]
    values = {i: _values(sample, i) for i in others}
    wordy = [i for i in others if not all(map(is_number, values[i]))]
    unclaimed = [i for i in wordy if plain_name(columns[i]) not in LABEL_NAMES | BOOKKEEPING_NAMES]
    candidates = (
        [i for i in others if plain_name(columns[i]) == "text"]
        or [i for i in others if plain_name(columns[i]) in TEXT_NAMES and _may_be_text(values[i])]
        or [i for i in unclaimed if _is_prose(values[i])]
        or (unclaimed if len(columns) <= 2 else [])
    )
    return _only(candidates, columns, "text")


def infer_label_column(
    columns: Sequence[str], sample: Sequence[list[Any]], text_column: int
) -> int:
    """Find the one column that can be the label, by its name or else by its values."""
    names = {i: plain_name(name) for i, name in enumerate(columns) if i != text_column}
    candidates = (
        [i for i, name in names.items() if name == "label"]
        or [i for i, name in names.items() if name in LABEL_NAMES]
        or [
            i
            for i, name in names.items()
            if name and name not in BOOKKEEPING_NAMES and _may_be_labels(_values(sample, i))
        ]
    )
    return _only(candidates, columns, "label")


def _values(sample: Sequence[list[Any]], column: int) -> list[str]:
    return [value for cells in sample if (value := as_text(cells[column]).strip())]


def _may_be_text(values: list[str]) -> bool:
    return not values or not all(map(is_number, values))


def _is_prose(values: list[str]) -> bool:
    n_phrases = sum(_TWO_WORDS.search(value) is not None for value in values)
    # Labels of several words, such as "very good", repeat a lot.
    return 2 * n_phrases >= len(values) and 4 * len(set(values)) > len(values)


def _may_be_labels(values: list[str]) -> bool:
    # Values that never repeat are identifiers, unless there are too few to tell.
    return 0 < len(values) < 10 or len(set(values)) < len(values)


def _only(candidates: list[int], columns: Sequence[str], role: str) -> int:
    if len(candidates) == 1:
        return candidates[0]
    raise ValueError(
        f"cannot tell which of the columns {_listed(columns)} holds the {role}; "
        f"name it, or give its number, with {role}= (--{role} on the command)"
    )


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(map(repr, columns))
