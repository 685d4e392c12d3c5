"""Three small convolutional networks, run in NumPy. `python -m training` rebuilds their weights."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from nonet.vision.patches import Array

SYMBOLS = ("", *"0123456789ABCDEFG", *map(str, range(10, 17)), "?")
"""What a cell may show. Pencil marks count as nothing, and `?` is any other character."""
HEADS = {
    # turn: quarter turns anticlockwise, or 4 if nothing shows it. drawing: none, a line, a shape.
    "cell": {"symbol": len(SYMBOLS), "handwritten": 2, "turn": 5, "drawing": 3},
    # units: 10 if there is no total.
    "corner": {"tens": 10, "units": 11},
    # before, after: a cage's outline on that side of the line. drawing: none, a line across, a dot or sign.
    "edge": {"before": 2, "after": 2, "drawing": 3},
}
STRIDES = (2, 2, 1, 2)
"""Of the convolutions. Two dense layers follow them."""


def classify(network: str, patches: Array) -> dict[str, Array]:
    """For each of the network's heads, the probabilities of its classes in each patch."""
    *convolutions, hidden, last = _layers(network)
    values = patches[..., None]
    for (kernel, bias), stride in zip(convolutions, STRIDES, strict=True):
        side = kernel.shape[1]
        padded = np.pad(values, ((0, 0), (side // 2,) * 2, (side // 2,) * 2, (0, 0)))
        windows = sliding_window_view(padded, (side, side), (1, 2))[:, ::stride, ::stride]
        columns = np.moveaxis(windows, 3, 5).reshape(-1, kernel[0].size)
        values = columns @ kernel.reshape(len(kernel), -1).T + bias
        values = np.maximum(values, 0).reshape(*windows.shape[:3], -1)
    values = np.maximum(values.reshape(len(values), -1) @ hidden[0].T + hidden[1], 0)
    scores = (values @ last[0].T + last[1]).astype(float)
    heads = HEADS[network]
    parts = np.split(scores, np.cumsum([*heads.values()])[:-1], axis=1)
    odds = (np.exp(part - part.max(1, keepdims=True)) for part in parts)
    return {head: each / each.sum(1, keepdims=True) for head, each in zip(heads, odds, strict=True)}


@cache
def _layers(network: str) -> list[tuple[Array, Array]]:
    """Weights and biases. A weight is stored as one byte, with a scale for each output."""
    with (files("nonet.vision") / f"{network}.npz").open("rb") as file, np.load(file) as stored:
        return [
            ((stored[f"weights{layer}"].T * stored[f"scales{layer}"]).T, stored[f"biases{layer}"])
            for layer in range(len(STRIDES) + 2)
        ]
