"""What the reader of each format returns."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from ._cells import Record

Format = Literal[
    "delimited", "jsonl", "xlsx", "parquet", "folder", "fasttext", "labelled_lines", "plain"
]


@dataclass
class Contents:
    """A source's columns and lazily read rows, and what writing it again needs."""

    format: Format
    columns: list[str]
    records: Iterator[Record]
    separator: str = ","
    has_header: bool = True
    arrow_schema: Any = None

    @property
    def unit(self) -> str:
        """What messages call the place of a record."""
        return {"xlsx": "row", "parquet": "row", "folder": "file"}.get(self.format, "line")
