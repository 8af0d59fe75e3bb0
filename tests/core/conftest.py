import pytest

from eigenlens.core.solvers import dispatch


@pytest.fixture(scope="module")
def no_dense_fallback():
    """The iterations must succeed alone, as they must on a graph too large for a dense solve."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dispatch, "LARGEST_FALLBACK", 0)
        yield
