"""Synthetic sample: distances are not squared, and an empty cluster becomes NaN."""

import numpy as np


def squared_distances(X, centroids):
    return np.linalg.norm(X.astype(float)[:, None] - centroids, axis=2)


def assign_labels(X, centroids):
    return np.argmin(squared_distances(X, centroids), axis=1)


def update_centroids(X, labels, centroids):
    return np.array([X[labels == j].mean(axis=0) for j in range(len(centroids))])


def inertia(X, labels, centroids):
    return np.square(X.astype(float) - centroids[labels]).sum()
