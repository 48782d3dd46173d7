"""Finding ACE and the English Resource Grammar, or fetching them."""

import bz2
import os
import platform
import shutil
from pathlib import Path

from ._download import ResourceError, download, require_online, require_storage, unpack
from ._folders import build_once, cache_folder

# A grammar image works only with the version of ACE that compiled it.
_ACE = "ace-0.9.34"
_GRAMMAR = "erg-2025-x86-64-0.9.34.dat"
_ACE_URL = f"http://sweaglesw.org/linguistics/ace/download/{_ACE}-x86-64.tar.gz"
_GRAMMAR_URL = f"https://github.com/delph-in/erg/releases/download/2025/{_GRAMMAR}.bz2"

HOW_TO_GET = (
    "Run `lingnoise fetch erg` to download ACE and the English Resource Grammar, or name your own "
    "with grammar= and executable=. ReorderNoise needs neither."
)


def fetch_erg() -> Path:
    """Download ACE and the English Resource Grammar into the cache, unless they are there.

    ``ERGNoise()`` then uses them. Both are under the MIT licence, and are built for Linux on
    x86-64. Their makers publish no checksums, and serve ACE over plain HTTP.

    Returns
    -------
    Path
        The compiled grammar.

    Examples
    --------
    >>> fetch_erg().name  # doctest: +SKIP
    'erg-2025-x86-64-0.9.34.dat'
    """
    grammar, executable = _fetched()
    if grammar.exists() and executable.exists():
        return grammar
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise ResourceError(
            f"The download of ACE is for Linux on x86_64, not {platform.system()} on "
            f"{platform.machine()}. Install ACE from http://sweaglesw.org/linguistics/ace/, "
            "compile the grammar with it, and name them with grammar= and executable=."
        )
    require_online("ACE or the English Resource Grammar", "erg")
    require_storage("the grammar", "erg")
    build_once(executable.parent, _fetch_ace)
    return build_once(grammar, _fetch_grammar)


def find_erg(
    grammar: str | os.PathLike[str] | None, executable: str | os.PathLike[str] | None
) -> tuple[Path, Path]:
    """Return the paths of the grammar and of ACE. Nothing is downloaded."""
    fetched_grammar, fetched_ace = _fetched()
    image = fetched_grammar if grammar is None else Path(grammar).expanduser()
    if not image.is_file():
        raise ResourceError(f"There is no compiled grammar at {image}. {HOW_TO_GET}")
    if executable is not None:
        candidates = [os.path.expanduser(executable)]  # noqa: PTH111 (Path would drop a "./")
    elif image == fetched_grammar:
        candidates = [str(fetched_ace), "ace"]
    else:
        candidates = ["ace", str(fetched_ace)]
    found = next(filter(None, map(shutil.which, candidates)), None)
    if found is None:
        raise ResourceError(f"Found no ACE to run as {' or '.join(candidates)}. {HOW_TO_GET}")
    return image.absolute(), Path(found).absolute()


def _fetched() -> tuple[Path, Path]:
    folder = cache_folder() / "erg"
    return folder / _GRAMMAR, folder / _ACE / "ace"


def _fetch_ace(target: Path) -> None:
    archive = download(_ACE_URL, target.parent / "ace.tar.gz", sha256=None, fetch_name="erg")
    unpacked = target.parent / "unpacked"
    unpack(archive, unpacked)
    executable = next((path for path in sorted(unpacked.rglob("ace")) if path.is_file()), None)
    if executable is None:
        raise ResourceError(f"{_ACE_URL} holds no program named ace.")
    executable.chmod(0o755)
    executable.parent.replace(target)


def _fetch_grammar(target: Path) -> None:
    archive = download(_GRAMMAR_URL, target.parent / "erg.bz2", sha256=None, fetch_name="erg")
    try:
        with bz2.open(archive) as packed, target.open("wb") as image:
            shutil.copyfileobj(packed, image)
    except (OSError, EOFError) as error:
        raise ResourceError(
            f"Could not unpack {_GRAMMAR_URL} ({error}). Run `lingnoise fetch erg` to retry."
        ) from error
