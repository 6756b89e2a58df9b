import unittest

import numpy as np
from gradescope_utils.autograder_utils.decorators import weight
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from sklearn.preprocessing import scale

from assignments import pca

X = np.random.default_rng(0).normal(3, [1, 4, 2, 3], size=(30, 4))
EXPECTED = PCA(2).fit(X)


class PCAChecks(unittest.TestCase):
    @weight(3)
    def test_standardize(self) -> None:
        data = np.column_stack([X, np.ones(len(X))])
        assert_allclose(pca.standardize(data.copy()), scale(data), atol=1e-9)

    @weight(3)
    def test_covariance_matrix(self) -> None:
        assert_allclose(pca.covariance_matrix(X.copy()), np.cov(X.T))

    @weight(4)
    def test_components(self) -> None:
        model = pca.SimplePCA(2).fit(X.copy())
        assert_allclose(abs(EXPECTED.components_ @ model.components_).diagonal(), 1)

    @weight(3)
    def test_variances(self) -> None:
        model = pca.SimplePCA(2).fit(X.copy())
        assert_allclose(model.explained_variance_, EXPECTED.explained_variance_)
        assert_allclose(
            model.explained_variance_ratio_, EXPECTED.explained_variance_ratio_
        )

    @weight(4)
    def test_transform(self) -> None:
        scores = pca.SimplePCA(2).fit(X.copy()).transform(X + 1)
        assert_allclose(abs(scores), abs(EXPECTED.transform(X + 1)))

    @weight(3)
    def test_round_trip(self) -> None:
        model = pca.SimplePCA(4)
        assert_allclose(model.inverse_transform(model.fit_transform(X.copy())), X)
