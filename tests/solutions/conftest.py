import numpy as np
import pytest
from sklearn import datasets
from threadpoolctl import threadpool_limits


@pytest.fixture(scope="module", autouse=True)
def one_thread():
    """On arrays this small, scikit-learn's threads only wait for each other."""
    with threadpool_limits(1):
        yield


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.fixture(params=["float", "uint8", "offset"])
def X(request, rng):
    """Sixty points with no ties: ordinary, as pixels, or 1e8 from the origin."""
    if request.param == "uint8":
        return read_only(rng.integers(256, size=(60, 5), dtype=np.uint8))
    points = rng.normal(size=(60, 5)) @ rng.normal(scale=10, size=(5, 5))
    return read_only(points + 1e8 * (request.param == "offset"))


@pytest.fixture(scope="session")
def blobs():
    points, _ = datasets.make_blobs(300, centers=4, cluster_std=0.6, random_state=0)
    return read_only(points)


@pytest.fixture(scope="session")
def digits():
    return read_only(datasets.load_digits().data)


def read_only(array):
    """So every test also shows that the solutions leave their argument alone."""
    array.flags.writeable = False
    return array
