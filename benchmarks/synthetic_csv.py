"""Generated CSV files to upload."""

import io

import numpy as np


def make_csv(row_count, column_count, class_count=3):
    """Return CSV bytes with noisy class labels, or with a regression target if `class_count` is 0."""
    rng = np.random.default_rng(row_count)
    X = rng.normal(size=(row_count, column_count))
    signal = X[:, 0] * X[:, 1] + X[:, -1] + rng.normal(size=row_count)
    label = signal.argsort().argsort() * class_count // row_count if class_count else signal
    buffer, names = io.BytesIO(), [*(f"c{index}" for index in range(column_count)), "label"]
    np.savetxt(buffer, np.column_stack([X, label]), "%.3g", ",", header=",".join(names), comments="")
    return buffer.getvalue()
