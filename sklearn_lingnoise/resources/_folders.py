"""Where things are kept, and how they get there whole."""

import os
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs
from filelock import FileLock

# Sub-folders that can be recomputed without a network.
_DERIVED = ("analysis", "vectors")


def cache_folder() -> Path:
    """Return the cache folder, which ``SKLEARN_LINGNOISE_CACHE`` moves."""
    chosen = os.environ.get("SKLEARN_LINGNOISE_CACHE")
    return (
        Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("sklearn_lingnoise")
    )


def data_folder() -> Path:
    """Return the folder of data sets, which ``SKLEARN_LINGNOISE_DATA`` moves."""
    chosen = os.environ.get("SKLEARN_LINGNOISE_DATA")
    return Path(chosen).expanduser() if chosen else cache_folder() / "data"


def private_folder(name: str) -> Path:
    """Create, if need be, a sub-folder of the cache that only this user can read."""
    folder = cache_folder() / name
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def clear_cache() -> None:
    """Delete cached analyses, converted vectors and search results. Downloads stay."""
    for name in _DERIVED:
        if (folder := cache_folder() / name).exists():
            shutil.rmtree(folder)


def file_stamp(path: Path) -> str:
    """Name a file's present state cheaply, for keys of things computed from it."""
    status = path.stat()
    return f"{path.resolve()}:{status.st_size}:{status.st_mtime_ns}"


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """Yield a path to write, which becomes ``target`` only if the block succeeds."""
    if not target.parent.is_dir():
        raise FileNotFoundError(f"Cannot write {target}: there is no folder {target.parent}.")
    with tempfile.TemporaryDirectory(dir=target.parent, prefix=f".{target.name}.") as scratch:
        partial = Path(scratch, target.name)
        yield partial
        partial.replace(target)


def build_once(target: Path, build: Callable[[Path], object]) -> Path:
    """Have one process, of however many ask at once, make ``target`` by ``build(path)``."""
    if not target.exists():
        with FileLock(f"{target}.lock"):
            for abandoned in target.parent.glob(f".{target.name}.*"):
                shutil.rmtree(abandoned, ignore_errors=True)
            if not target.exists():
                with replacing(target) as partial:
                    build(partial)
    return target
