import unittest

import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from numpy.testing import assert_array_equal

from assignments.kmeans_pp import kmeans_plus_plus

X = np.random.default_rng(0).normal(size=(20, 2))


class KMeansPlusPlusChecks(unittest.TestCase):
    @weight(4)
    def test_takes_different_rows(self) -> None:
        rows = kmeans_plus_plus(X[:5].copy(), 5, np.random.default_rng(0))
        self.assertCountEqual(rows.tolist(), X[:5].tolist())

    @weight(4)
    def test_same_seed_same_rows(self) -> None:
        first = kmeans_plus_plus(X.copy(), 4, np.random.default_rng(0))
        second = kmeans_plus_plus(X.copy(), 4, np.random.default_rng(0))
        assert_array_equal(first, second)

    @weight(7)
    def test_weights_are_squared_distances(self) -> None:
        line, rng = np.array([[0.0], [1.0], [3.0]]), np.random.default_rng(0)
        seconds = [kmeans_plus_plus(line, 2, rng)[1, 0] for _ in range(300)]
        expected = (9 / 10 + 4 / 5) / 3
        self.assertAlmostEqual(seconds.count(3) / 300, expected, delta=0.09)
