"""Rebuild the shipped table of counter-fitted neighbours: python tools/build_neighbours.py DATA."""

import sys
from pathlib import Path

from sklearn_lingnoise import linguistics
from sklearn_lingnoise.linguistics._counter_fitting import SHIPPED_SETTINGS, published_constraints
from sklearn_lingnoise.linguistics._tables import table_path
from sklearn_lingnoise.resources._pipelines import DEFAULT_PIPELINE


def neighbours(data: Path) -> None:
    constraints = published_constraints(data / "counter_fitting")
    fitted = linguistics.counter_fit(DEFAULT_PIPELINE, **constraints, **SHIPPED_SETTINGS)
    linguistics.compile_neighbours(table_path("neighbours"), fitted)


if __name__ == "__main__":
    neighbours(Path(sys.argv[1]))
