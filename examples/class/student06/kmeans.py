"""Synthetic sample: only a stub."""

import numpy as np


def squared_distances(X: np.ndarray, centroids: np.ndarray) -> np.ndarray:
    raise NotImplementedError
