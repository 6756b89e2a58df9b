"""Synthetic sample: the covariance divides by n."""

import numpy as np


def standardize(X):
    flat = X.min(axis=0) == X.max(axis=0)
    return (X - X.mean(axis=0)) / np.where(flat, np.inf, X.std(axis=0))


def covariance_matrix(X):
    offsets = X - np.mean(X, axis=0)
    return np.dot(offsets.T, offsets) / len(X)
