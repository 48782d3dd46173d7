"""The ``device`` parameter, and threads."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

_SMALL_BATCH_CHARACTERS = 8000


def training_device(device: str | torch.device) -> torch.device:
    """Return the device to fit on, or fail if the one asked for is not there."""
    if device == "auto":
        return torch.device("cuda" if torch.cuda.is_available() else "cpu")
    try:
        chosen = torch.device(device)
    except RuntimeError as error:
        raise ValueError(
            f"device must be 'auto', 'cpu', 'cuda' or 'cuda:N', not {device!r}."
        ) from error
    if not _present(chosen):
        raise ValueError(f"device={device!r}, but torch finds no such device. Use 'auto' or 'cpu'.")
    return chosen


def prediction_device(device: str | torch.device) -> torch.device:
    """Return the device to predict on: the CPU for a model brought from a machine with a GPU."""
    absent = device != "auto" and not _present(torch.device(device))
    return training_device("cpu" if absent else device)


@contextmanager
def threads_for(n_characters: float) -> Iterator[None]:
    """Use one thread for small batches: more gain nothing, and on a busy machine stall each other."""
    before = torch.get_num_threads()
    torch.set_num_threads(before if n_characters > _SMALL_BATCH_CHARACTERS else 1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def _present(device: torch.device) -> bool:
    return device.type == "cpu" or (
        device.type == "cuda" and (device.index or 0) < torch.cuda.device_count()
    )
