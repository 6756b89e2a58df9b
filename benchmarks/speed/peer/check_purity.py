import unittest

import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics.cluster import adjusted_rand_score, contingency_matrix

from assignments import purity

CLASSES = np.random.default_rng(0).choice([2, 5, 7], size=40)
LABELS = np.random.default_rng(1).integers(4, size=40)
COUNTS = contingency_matrix(CLASSES, LABELS)


class PurityChecks(unittest.TestCase):
    @weight(4)
    def test_contingency_matrix(self) -> None:
        assert_array_equal(purity.contingency_matrix(CLASSES, LABELS), COUNTS)

    @weight(1)
    def test_unequal_lengths(self) -> None:
        with self.assertRaises(ValueError):
            purity.contingency_matrix(CLASSES, LABELS[1:])

    @weight(3)
    def test_cluster_purity(self) -> None:
        dominant, shares = purity.cluster_purity(CLASSES, LABELS)
        assert_array_equal(dominant, np.unique(CLASSES)[COUNTS.argmax(axis=0)])
        assert_allclose(shares, COUNTS.max(axis=0) / COUNTS.sum(axis=0))

    @weight(3)
    def test_purity_score(self) -> None:
        expected = COUNTS.max(axis=0).sum() / len(LABELS)
        assert_allclose(purity.purity_score(CLASSES, LABELS), expected)

    @weight(4)
    def test_adjusted_rand_index(self) -> None:
        expected = adjusted_rand_score(CLASSES, LABELS)
        assert_allclose(purity.adjusted_rand_index(CLASSES, LABELS), expected)
