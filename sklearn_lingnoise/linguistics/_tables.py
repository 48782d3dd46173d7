"""The format of the tables that ship in the wheel: JSON, compressed with xz."""

import functools
import json
import lzma
import os
from pathlib import Path
from typing import Any

from ..resources._folders import file_stamp, replacing

SHIPPED = Path(__file__).with_name("tables")


def write_table(path: str | os.PathLike[str], kind: str, content: Any) -> Path:
    """Write ``content`` as a table of the given kind."""
    text = json.dumps({"kind": kind, "content": content}, separators=(",", ":"), sort_keys=True)
    with replacing(Path(path)) as partial:
        partial.write_bytes(lzma.compress(text.encode()))
    return Path(path)


def table_path(kind: str, path: str | os.PathLike[str] | None = None) -> Path:
    """Return ``path``, or the shipped table of this kind if it is ``None``."""
    return SHIPPED / f"{kind}.json.xz" if path is None else Path(path)


def table_recipe(kind: str, path: str | os.PathLike[str] | None = None) -> str:
    """Name a table for cache keys, without reading it."""
    return file_stamp(table_path(kind, path))


def read_table(kind: str, path: str | os.PathLike[str] | None = None) -> Any:
    """Return a table's content, which callers share and must not change."""
    return _read(kind, table_path(kind, path), table_recipe(kind, path))


@functools.lru_cache(maxsize=8)
def _read(kind: str, path: Path, recipe: str) -> Any:
    try:
        table = json.loads(lzma.decompress(path.read_bytes()))
    except (lzma.LZMAError, ValueError) as error:
        raise ValueError(f"{path} is not a {kind} table, or is damaged: {error}") from error
    if not isinstance(table, dict) or table.get("kind") != kind:
        raise ValueError(f"{path} is not a {kind} table.")
    return table["content"]
