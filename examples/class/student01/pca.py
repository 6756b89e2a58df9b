"""Synthetic sample: the short functions."""

import numpy as np


def standardize(X):
    flat = X.min(axis=0) == X.max(axis=0)
    return (X - X.mean(axis=0)) / np.where(flat, np.inf, X.std(axis=0))


def covariance_matrix(X):
    return np.atleast_2d(np.cov(X, rowvar=False))
