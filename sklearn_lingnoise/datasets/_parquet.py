"""Reading and writing Parquet files, a batch of rows at a time."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from types import ModuleType
from typing import Any, BinaryIO

from .._extras import import_extra
from ._cells import Record, as_text
from ._contents import Contents

_BATCH_SIZE = 4096


def _arrow(module: str = "pyarrow") -> ModuleType:
    return import_extra(module, extra="parquet", purpose="A Parquet file")


@contextmanager
def _reporting_damage() -> Iterator[None]:
    errors = (_arrow().ArrowException, OSError)
    try:
        yield
    except errors as error:
        raise ValueError(f"not a readable Parquet file ({' '.join(str(error).split())})") from error


def read_parquet(stream: BinaryIO) -> Contents:
    """Read a Parquet file's rows as Python values."""
    with _reporting_damage():
        file = _arrow("pyarrow.parquet").ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False)
    schema = file.schema_arrow
    return Contents("parquet", schema.names, _records(file), arrow_schema=schema)


def _records(file: Any) -> Iterator[Record]:
    with _reporting_damage():
        rows = (
            list(cells)
            for batch in file.iter_batches(_BATCH_SIZE, use_threads=False)
            for cells in zip(*(column.to_pylist() for column in batch.columns), strict=True)
        )
        yield from enumerate(rows, 1)


@contextmanager
def parquet_writer(
    stream: BinaryIO, columns: list[str], known_types: dict[int, Any]
) -> Iterator[Callable[[list], None]]:
    """Give a function that adds a row. The first batch sets the types that aren't known."""
    arrow, parquet = _arrow(), _arrow("pyarrow.parquet")
    pending: list[list[Any]] = []
    writer = None

    def flush() -> None:
        nonlocal writer
        values = [[cells[i] for cells in pending] for i in range(len(columns))]
        if writer is None:
            types = [known_types.get(i) or _inferred_type(v) for i, v in enumerate(values)]
            schema = arrow.schema(zip(columns, types, strict=True))
            writer = stack.enter_context(parquet.ParquetWriter(stream, schema))
        arrays = [
            arrow.array(values[i], field.type) if i in known_types else _array(values[i], field)
            for i, field in enumerate(writer.schema)
        ]
        writer.write_table(arrow.Table.from_arrays(arrays, schema=writer.schema))
        pending.clear()

    def write_row(cells: list[Any]) -> None:
        if len(pending) == _BATCH_SIZE:
            flush()
        pending.append(cells)

    with ExitStack() as stack:
        yield write_row
        flush()


def _inferred_type(values: list[Any]) -> Any:
    arrow = _arrow()
    try:
        inferred = arrow.array(values).type
    except (arrow.ArrowException, OverflowError):
        return arrow.string()
    # A struct's fields are fixed, so keys that come later would be dropped.
    is_open_ended = "null" in str(inferred) or "struct" in str(inferred)
    return arrow.string() if is_open_ended else inferred


def _array(values: list[Any], field: Any) -> Any:
    arrow = _arrow()
    if field.type == arrow.string():
        return arrow.array([None if v is None else as_text(v) for v in values], field.type)
    try:
        return arrow.array(values).cast(field.type)  # A cast refuses to round 1.5 to 1.
    except (arrow.ArrowException, OverflowError) as error:
        raise ValueError(
            f"column {field.name!r} starts with values of type {field.type} and later has "
            "others, which Parquet cannot hold; write CSV or JSON Lines"
        ) from error
