"""Running a command, and turning failures into one line and an exit status."""

import importlib
import os
import sys
import warnings
from collections.abc import Sequence
from typing import Any

from ._arguments import make_parser

_INTERRUPTED, _BROKEN_PIPE = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    """Run ``lingnoise`` with these arguments, and return its exit status."""
    arguments = make_parser().parse_args(argv)
    try:
        # Imported only now, so that --help is instant.
        command = importlib.import_module(f"._{arguments.command}", __package__)
        with warnings.catch_warnings():
            warnings.showwarning = _show_warning
            command.run(arguments)
            sys.stdout.flush()
    except KeyboardInterrupt:
        _say("interrupted")
        return _INTERRUPTED
    except BrokenPipeError:  # as in `lingnoise perturb ... | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return _BROKEN_PIPE
    except (ValueError, OSError, ImportError) as error:
        _say(f"error: {error}")
        return 1
    return 0


def _show_warning(message: Warning | str, *_: Any, **__: Any) -> None:
    _say(f"note: {message}")


def _say(message: str) -> None:
    print("lingnoise:", " ".join(message.split()), file=sys.stderr)
