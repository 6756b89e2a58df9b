"""Synthetic sample: the short functions."""

import numpy as np


def reconstruction_error(X, X_hat):
    return np.square(X.astype(float) - X_hat).mean()


def components_for_variance(ratios, threshold):
    for count, reached in enumerate(np.cumsum(ratios), start=1):
        if reached >= threshold:
            return count
    return len(ratios)
