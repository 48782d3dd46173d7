import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


def _skip_outside_ci(reason):
    if os.environ.get("CI"):
        pytest.fail(f"{reason}, and CI may not skip")
    pytest.skip(reason)


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real data beside the checkout."""
    if not SHARED_DATA.is_dir():
        _skip_outside_ci("../shared/data is missing")
    return SHARED_DATA


@pytest.fixture(scope="session")
def kenlm():
    try:
        import kenlm
    except ImportError:
        _skip_outside_ci("kenlm is not installed (it needs a C++ compiler)")
    return kenlm
