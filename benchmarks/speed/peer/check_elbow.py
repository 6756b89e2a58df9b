import unittest

from gradescope_utils.autograder_utils.decorators import weight
from numpy.testing import assert_allclose
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from assignments import elbow

X, _ = make_blobs(40, centers=[[0, 0], [9, 0], [0, 20]], random_state=0)


class ElbowChecks(unittest.TestCase):
    @weight(5)
    def test_inertias(self) -> None:
        ks, inertias = elbow.elbow_method(X.copy(), max_k=3, random_state=0)
        self.assertEqual(list(ks), [1, 2, 3])
        expected = [KMeans(k, random_state=0).fit(X).inertia_ for k in ks]
        assert_allclose(inertias, expected)

    @weight(3)
    def test_find_elbow(self) -> None:
        self.assertEqual(elbow.find_elbow([1, 2, 3, 4, 5], [100, 60, 10, 8, 7]), 3)

    @weight(2)
    def test_find_elbow_returns_k_not_its_index(self) -> None:
        self.assertEqual(elbow.find_elbow([4, 6, 8, 10], [100, 20, 15, 12]), 6)
