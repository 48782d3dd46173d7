"""The values in a table's cells, and their spelling as text."""

import json
import math
import re
from typing import Any

# Where a row stands (a line or row number, or a file name), and its cells.
Record = tuple[int | str, list[Any]]

# How many rows at the top decide a file's layout. The rest is streamed.
SAMPLE_SIZE = 200

_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_FORMULA_START = re.compile(r"'*[\t\r]*[=+\-@]")


def as_text(cell: Any) -> str:
    """Spell a cell as text; a missing value is the empty string."""
    if isinstance(cell, str):
        return cell
    if cell is None or (isinstance(cell, float) and math.isnan(cell)):
        return ""
    if isinstance(cell, list | dict):
        return json.dumps(cell, ensure_ascii=False, default=str)
    if isinstance(cell, bytes):
        return cell.decode("utf-8", "backslashreplace")
    return str(cell)


def is_blank(cell: Any) -> bool:
    """Tell whether a cell is missing or holds only white space."""
    return not as_text(cell).strip()


def is_number(cell: str) -> bool:
    """Tell whether a cell is a decimal number. Unlike for ``float``, "nan" is a word."""
    return _NUMBER.fullmatch(cell.strip()) is not None


def _needs_apostrophe(cell: str) -> bool:
    # Apostrophes that the user typed before a formula get one more, so removal is exact.
    return _FORMULA_START.match(cell) is not None and not is_number(cell.lstrip("'"))


def neutralise_formula(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run."""
    return "'" + cell if _needs_apostrophe(cell) else cell


def restore_formula(cell: str) -> str:
    """Undo `neutralise_formula`."""
    return cell[1:] if cell.startswith("'") and _needs_apostrophe(cell) else cell
