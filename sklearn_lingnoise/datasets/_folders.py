"""The reader of a folder that has a subfolder a class and a file a text."""

from collections.abc import Iterator
from pathlib import Path

from ._cells import Record
from ._contents import Contents
from ._decoding import decoded

_SYSTEM_NAMES = {"__MACOSX", "Thumbs.db", "desktop.ini"}


def read_folder(folder: Path) -> Contents:
    """Read the classes' files in the order of their names."""
    classes = [entry for entry in _visible_entries(folder) if entry.is_dir()]
    if not classes:
        raise ValueError("the folder has no subfolders; it needs one a class, with a file a text")
    return Contents("folder", ["file", "label", "text"], _records(classes))


def _visible_entries(folder: Path) -> list[Path]:
    return sorted(
        entry
        for entry in folder.iterdir()
        if not entry.name.startswith(".") and entry.name not in _SYSTEM_NAMES
    )


def _records(classes: list[Path]) -> Iterator[Record]:
    for class_folder in classes:
        for path in _visible_entries(class_folder):
            name = f"{class_folder.name}/{path.name}"
            # Going deeper would take "train" and "test" for classes.
            if path.is_dir():
                raise ValueError(f"{name} is a folder; give the folder directly above the classes")
            try:
                with path.open("rb") as binary, decoded(binary) as stream:
                    text = stream.read().rstrip("\r\n")
            except ValueError as error:
                raise ValueError(f"{name}: {error}") from error
            yield name, [name, class_folder.name, text]
