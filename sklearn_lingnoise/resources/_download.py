"""Downloads: checked, atomic, and refused when offline."""

import errno
import os
import tarfile
import zlib
from pathlib import Path

import pooch

from ._folders import cache_folder, private_folder


class ResourceError(OSError):
    """A model, grammar or data set is missing and could not be fetched."""


def require_online(what: str, fetch_name: str) -> None:
    """Fail, naming the command that gets ``what``, if downloads are turned off."""
    if os.environ.get("SKLEARN_LINGNOISE_OFFLINE", "0") not in ("", "0"):
        raise ResourceError(
            f"{what} is missing and SKLEARN_LINGNOISE_OFFLINE is set. "
            f"Run `lingnoise fetch {fetch_name}` with a network first."
        )


def require_storage(what: str, folder_name: str) -> None:
    """Create the sub-folder of the cache for ``what``, or fail, saying how to move the cache."""
    try:
        if not os.access(private_folder(folder_name), os.W_OK):
            raise OSError(errno.EACCES, os.strerror(errno.EACCES))
    except OSError as error:
        raise ResourceError(
            f"Cannot store {what} in {cache_folder()} ({error.strerror}). "
            "Set SKLEARN_LINGNOISE_CACHE to a folder that can be written."
        ) from error


def download(url: str, target: Path, *, sha256: str | None, fetch_name: str) -> Path:
    """Download ``url`` to ``target``, which appears only when whole and verified."""
    require_online(target.name, fetch_name)
    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(url, sha256, fname=target.name, path=target.parent, progressbar=True)
    except (OSError, ValueError) as error:
        raise ResourceError(
            f"Could not download {url} ({error}). Run `lingnoise fetch {fetch_name}` to retry."
        ) from error
    return target


def unpack(archive: Path, folder: Path) -> None:
    """Unpack a tar archive, refusing members that would land outside ``folder``."""
    try:
        with tarfile.open(archive) as members:
            members.extractall(folder, filter="data")
    except (tarfile.TarError, EOFError, OSError, zlib.error) as error:
        raise ResourceError(f"Could not unpack {archive.name}: {error}") from error
