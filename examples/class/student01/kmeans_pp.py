"""Synthetic sample: a right answer."""

import numpy as np


def kmeans_plus_plus(X, k, rng):
    points = X.astype(float)
    picked = [rng.integers(len(X))]
    while len(picked) < k:
        weights = np.square(points[:, None] - points[picked]).sum(axis=2).min(axis=1)
        chances = weights / weights.sum() if weights.any() else None
        picked.append(rng.choice(len(X), p=chances))
    return points[picked]
