"""Imports of optional dependencies."""

import importlib
from types import ModuleType


def import_extra(module: str, *, extra: str, purpose: str) -> ModuleType:
    """Import ``module``, or fail naming the extra that brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"{purpose} needs {module.partition('.')[0]}: install sklearn_lingnoise with its "
            f'"{extra}" extra, for example pip install ".[{extra}]" in the checkout.'
        ) from error
