"""Synthetic sample: the covariance divides by n."""

import numpy as np


def covariance_matrix(X):
    offsets = X - np.mean(X, axis=0)
    return np.dot(offsets.T, offsets) / len(X)
