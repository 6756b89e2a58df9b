"""Exercise 5: what PCA keeps and what it loses (10 points).

The rules at the top of kmeans.py hold here too.
"""

from collections.abc import Sequence

import numpy as np

from .pca import SimplePCA


def reconstruct(X: np.ndarray, n_components: int) -> np.ndarray:
    """Return X projected on its first principal components and mapped back.

    X and the result are (n, d). n_components is from 1 to d, and may exceed n.

    >>> reconstruct(np.array([[0, 5], [8, 5], [4, 6], [4, 4]]), 1).tolist()
    [[0.0, 5.0], [8.0, 5.0], [4.0, 5.0], [4.0, 5.0]]

    Plan:
    1. Fit a PCA to X, and take X's coordinates.
    2. Map them back.
    """
    raise NotImplementedError


def reconstruction_error(X: np.ndarray, X_hat: np.ndarray) -> float:
    """Return the mean, over all entries, of the squared difference.

    X and X_hat are (n, d), and either may hold integers. The result is a number.

    >>> reconstruction_error(np.array([[1, 2], [3, 4]]), np.array([[1, 2], [3, 7]]))
    2.25

    Plan:
    1. Subtract in float64.
    2. Square, and average all n * d entries.
    """
    raise NotImplementedError


def components_for_variance(
    ratios: Sequence[float] | np.ndarray, threshold: float
) -> int:
    """Return the fewest leading ratios whose sum reaches (>=) the threshold.

    ratios is a list, tuple or array, and 0 < threshold <= 1. If the sum never
    reaches the threshold, return how many ratios there are. A sum within 1e-9
    of the threshold may go either way, unless the arithmetic is exact, as in:

    >>> components_for_variance([0.5, 0.25, 0.125], 0.75)
    2

    Plan:
    1. Add up the ratios from the front.
    2. Count how many it took, minding the case where they run out.
    """
    raise NotImplementedError


# Stub 7aa61f5d: this number tells an untouched file from an edited one.
