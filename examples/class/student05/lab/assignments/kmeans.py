"""Synthetic sample: handed in inside two folders; uint8 pixels wrap around."""

import numpy as np


def squared_distances(X, centroids):
    return np.array([((X - c) ** 2).sum(axis=1) for c in centroids]).T


def assign_labels(X, centroids):
    return np.argmin(squared_distances(X, centroids), axis=1)


def update_centroids(X, labels, centroids):
    moved = centroids.astype(float)
    for j in np.unique(labels):
        moved[j] = X[labels == j].mean(axis=0)
    return moved


def inertia(X, labels, centroids):
    return np.square(X.astype(float) - centroids[labels]).sum()


def random_init(X, k, rng):
    return X[rng.permutation(len(X))[:k]]
