import unittest

import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import pairwise_distances, pairwise_distances_argmin

from assignments import kmeans

X, _ = make_blobs(60, centers=3, cluster_std=0.6, random_state=0)
START = X[:3] + 0.1
LABELS = pairwise_distances_argmin(X, START)


class KMeansChecks(unittest.TestCase):
    @weight(3)
    def test_squared_distances(self) -> None:
        expected = pairwise_distances(X, START, metric="sqeuclidean")
        assert_allclose(kmeans.squared_distances(X.copy(), START.copy()), expected)

    @weight(4)
    def test_assign_labels(self) -> None:
        assert_array_equal(kmeans.assign_labels(X.copy(), START.copy()), LABELS)

    @weight(3)
    def test_update_centroids(self) -> None:
        expected = KMeans(3, init=START, n_init=1, max_iter=1).fit(X).cluster_centers_
        moved = kmeans.update_centroids(X.copy(), LABELS, START.copy())
        assert_allclose(moved, expected)

    @weight(3)
    def test_empty_cluster_keeps_its_centroid(self) -> None:
        moved = kmeans.update_centroids(X.copy(), LABELS % 2, START.copy())
        assert_allclose(moved[2], START[2])

    @weight(3)
    def test_inertia(self) -> None:
        model = KMeans(3, init=START, n_init=1).fit(X)
        value = kmeans.inertia(X.copy(), model.labels_, model.cluster_centers_)
        assert_allclose(value, model.inertia_)

    @weight(3)
    def test_random_init_takes_different_rows(self) -> None:
        rows = kmeans.random_init(X[:8].copy(), 8, np.random.default_rng(0))
        self.assertCountEqual(rows.tolist(), X[:8].tolist())

    @weight(5)
    def test_fit_from_a_given_start(self) -> None:
        expected = KMeans(3, init=START, n_init=1, tol=0).fit(X)
        model = kmeans.SimpleKMeans(3, init=START.copy()).fit(X.copy())
        assert_allclose(model.centroids, expected.cluster_centers_)
        assert_array_equal(model.labels_, expected.labels_)
        assert_allclose(model.inertia_, expected.inertia_)

    @weight(3)
    def test_same_seed_same_labels(self) -> None:
        first = kmeans.SimpleKMeans(3, random_state=0).fit(X.copy())
        second = kmeans.SimpleKMeans(3, random_state=0).fit_predict(X.copy())
        assert_array_equal(first.labels_, second)

    @weight(3)
    def test_predict(self) -> None:
        model = kmeans.SimpleKMeans(3, init=START.copy()).fit(X.copy())
        expected = pairwise_distances_argmin(X + 1, model.centroids)
        assert_array_equal(model.predict(X + 1), expected)
