"""Reading and writing .xlsx workbooks."""

import datetime
import re
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, count, islice
from types import ModuleType
from typing import Any, BinaryIO

from .._extras import import_extra
from ._cells import SAMPLE_SIZE, Record, as_text, is_blank
from ._columns import TEXT_NAMES, plain_name
from ._contents import Contents
from ._layout import certain_header, find_header, fitted, numbered_columns, usual_width

_MOST_CHARACTERS = 32_767
_MOST_ROWS = 1_048_576
# XML cannot hold these characters, so workbooks spell them _xHHHH_.
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ESCAPED = re.compile(r"_x([0-9A-Fa-f]{4})_")


def _openpyxl() -> ModuleType:
    return import_extra("openpyxl", extra="excel", purpose="An .xlsx file")


@contextmanager
def _reporting_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl lets through whatever zipfile and the XML parser raise.
        raise ValueError(f"not a readable .xlsx workbook ({error})") from error


@contextmanager
def read_excel(stream: BinaryIO, wanted: Sequence[str]) -> Iterator[Contents]:
    """Read one visible sheet: the first of those that look most like the data."""
    openpyxl = _openpyxl()
    with _reporting_damage(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # About styles, which we don't read.
        workbook = openpyxl.load_workbook(stream, read_only=True, data_only=True)
    with closing(workbook):
        sheets = [
            (sample, records)
            for sheet in workbook.worksheets
            if sheet.sheet_state == "visible"
            and (sample := list(islice(records := _records(sheet), SAMPLE_SIZE)))
        ]
        if not sheets:
            raise ValueError("the workbook is empty")
        sample, records = min(sheets, key=lambda pair: _sheet_rank(pair[0], wanted))
        width = max(len(cells) for _, cells in sample)
        sample = list(fitted(sample, [""] * width, ragged=True))
        header = find_header(sample, wanted)
        if header is None:
            columns = numbered_columns(width)
        else:
            columns = [as_text(name).strip() for name in sample[header][1]]
            sample = sample[header + 1 :]
        rows = fitted(chain(sample, records), columns, ragged=True)
        yield Contents("xlsx", columns, rows, has_header=header is not None)


def _sheet_rank(sample: list[Record], wanted: Sequence[str]) -> tuple[bool, bool, bool]:
    """Rank a sheet of data before a cover sheet or a sheet of notes."""
    names = {plain_name(as_text(cell)) for _, cells in sample for cell in cells}
    return (
        certain_header(sample, wanted) is None,
        names.isdisjoint(TEXT_NAMES | set(map(plain_name, wanted))),
        usual_width(sample) == 1,
    )


def _records(sheet: Any) -> Iterator[Record]:
    sheet.reset_dimensions()  # Some programs store a wrong size, which would cut rows off.
    with _reporting_damage():
        for number, values in enumerate(sheet.iter_rows(values_only=True), 1):
            cells = [_unescaped(value) if isinstance(value, str) else value for value in values]
            while cells and cells[-1] is None:
                cells.pop()
            if not all(map(is_blank, cells)):
                yield number, cells


def _unescaped(text: str) -> str:
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text)


@contextmanager
def excel_writer(stream: BinaryIO, header: list[str] | None) -> Iterator[Callable[[list], None]]:
    """Give a function that adds a row to a one-sheet workbook, which is saved at the end."""
    openpyxl = _openpyxl()
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    row_numbers = count(1)

    def stored(value: Any, number: int) -> Any:
        if is_blank(value) and not isinstance(value, str):
            return None
        if _is_native(value):
            return value
        text = _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", as_text(value))
        if len(text) > _MOST_CHARACTERS:
            raise ValueError(f"row {number} has a text too long for an .xlsx cell; write CSV")
        cell = openpyxl.cell.WriteOnlyCell(sheet, text)
        cell.data_type = "s"  # Otherwise "=..." becomes a formula and "#N/A" an error.
        return cell

    def write_row(cells: list[Any]) -> None:
        if (number := next(row_numbers)) > _MOST_ROWS:
            raise ValueError(f"an .xlsx sheet holds at most {_MOST_ROWS:,} rows; write CSV")
        sheet.append([stored(cell, number) for cell in cells])

    with closing(sheet):
        if header is not None:
            write_row(header)
        yield write_row
    workbook.save(stream)


def _is_native(value: Any) -> bool:
    """Tell whether a cell holds the value exactly: it has 15 digits and no time zone."""
    if isinstance(value, int | float):
        return abs(value) < 1e15
    is_moment = isinstance(value, datetime.date | datetime.time | datetime.timedelta)
    return is_moment and getattr(value, "tzinfo", None) is None
