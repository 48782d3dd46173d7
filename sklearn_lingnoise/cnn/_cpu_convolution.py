"""Convolution and max-pooling on the CPU, without the work that does not matter.

A convolution is linear in each word. So each *distinct* word of a batch is multiplied by the
filters once, and a window is a sum of looked-up rows. Pooling sends gradient to one window per text
and filter, so the backward pass visits only those.
"""

from typing import Any

import numpy as np
import torch

from .._compiled import kernel
from ..neural._batches import TextBatch

# Below this, oneDNN's set-up for a new shape costs more than it saves.
_ONEDNN_FROM_WORDS = 64


class PooledConvolution(torch.autograd.Function):
    """For each text and filter, the largest value over all windows that overlap the text."""

    @staticmethod
    def forward(
        ctx: Any, texts: TextBatch, vectors: torch.Tensor, *filters: torch.Tensor
    ) -> torch.Tensor:
        shape = (len(filters), len(texts.bounds) - 1, filters[0].shape[1])
        pooled, windows = np.empty(shape, np.float32), np.empty(shape, np.int32)
        for number, bank in enumerate(filters):
            projected = _project(vectors, bank.flatten(0, 1))
            _pool(projected.numpy(), *texts, pooled[number], windows[number])
        ctx.save_for_backward(vectors, *filters)
        ctx.texts, ctx.windows = texts, windows
        return torch.from_numpy(np.concatenate(pooled, axis=1))

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor | None, ...]:
        vectors, *filters = (tensor.detach().numpy() for tensor in ctx.saved_tensors)
        to_vectors = np.zeros_like(vectors)
        to_filters = [np.zeros_like(bank) for bank in filters]
        parts = np.split(gradient.numpy(), len(filters), axis=1)
        for bank, to_bank, part, windows in zip(
            filters, to_filters, parts, ctx.windows, strict=True
        ):
            _unpool(
                np.ascontiguousarray(part), windows, *ctx.texts, vectors, bank, to_vectors, to_bank
            )
        return None, torch.from_numpy(to_vectors), *map(torch.from_numpy, to_filters)


def _project(vectors: torch.Tensor, columns: torch.Tensor) -> torch.Tensor:
    if len(vectors) >= _ONEDNN_FROM_WORDS and torch.backends.mkldnn.is_available():
        # torch's own product goes to MKL, which is less than half as fast on AMD processors.
        return torch.ops.mkldnn._linear_pointwise(vectors, columns, None, "none", [], "")
    return vectors @ columns.T


@kernel
def _pool(
    projected: np.ndarray,
    tokens: np.ndarray,
    bounds: np.ndarray,
    pooled: np.ndarray,
    windows: np.ndarray,
) -> None:
    """Block ``j`` of the token at ``t`` belongs to the window that ends at ``t + j``."""
    span, n_filters = projected.shape[1], pooled.shape[1]
    longest = np.diff(bounds).max()
    sums = np.empty(longest * n_filters + span, np.float32)
    for text in range(len(bounds) - 1):
        length = bounds[text + 1] - bounds[text]
        n_windows = max(1, length + span // n_filters - 1)
        sums[: n_windows * n_filters] = 0
        for position in range(length):
            row, target = projected[tokens[bounds[text] + position]], sums[position * n_filters :]
            for column in range(span):
                target[column] += row[column]
        best, best_window = pooled[text], windows[text]
        best[:], best_window[:] = -np.inf, 0
        for window in range(n_windows):
            values = sums[window * n_filters :]
            for column in range(n_filters):
                better = values[column] > best[column]
                best_window[column] = np.int32(window) if better else best_window[column]
                best[column] = values[column] if better else best[column]


@kernel
def _unpool(
    gradient: np.ndarray,
    windows: np.ndarray,
    tokens: np.ndarray,
    bounds: np.ndarray,
    vectors: np.ndarray,
    bank: np.ndarray,
    to_vectors: np.ndarray,
    to_bank: np.ndarray,
) -> None:
    width, n_filters, dim = bank.shape
    for text in range(len(gradient)):
        length = bounds[text + 1] - bounds[text]
        for column in range(n_filters):
            amount, window = gradient[text, column], windows[text, column]
            if amount != 0:  # dropout and the ReLU make most of them zero
                for block in range(max(0, window - length + 1), min(width, window + 1)):
                    word = tokens[bounds[text] + window - block]
                    for d in range(dim):
                        to_vectors[word, d] += amount * bank[block, column, d]
                        to_bank[block, column, d] += amount * vectors[word, d]
