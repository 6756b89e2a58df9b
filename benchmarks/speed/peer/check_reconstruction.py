import unittest

import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.metrics import mean_squared_error

from assignments import reconstruction

X = np.random.default_rng(0).normal(3, 2, size=(30, 4))
RATIOS = np.array([0.5, 0.25, 0.125])


class ReconstructionChecks(unittest.TestCase):
    @weight(4)
    def test_reconstruct(self) -> None:
        model = PCA(2)
        expected = model.inverse_transform(model.fit_transform(X))
        assert_allclose(reconstruction.reconstruct(X.copy(), 2), expected)

    @weight(3)
    def test_error(self) -> None:
        error = reconstruction.reconstruction_error(X.copy(), X.round())
        assert_allclose(error, mean_squared_error(X, X.round()))

    @weight(2)
    def test_threshold_reached(self) -> None:
        self.assertEqual(reconstruction.components_for_variance(RATIOS, 0.75), 2)

    @weight(1)
    def test_threshold_never_reached(self) -> None:
        self.assertEqual(reconstruction.components_for_variance(RATIOS, 0.99), 3)
