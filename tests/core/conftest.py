import pytest

from eigenlens.core.solvers import dispatch


@pytest.fixture(scope="module")
def no_dense_fallback():
    """The iterations must succeed alone, as they must on a graph too large for a dense solve."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(dispatch, "LARGEST_FALLBACK", 0)
        yield


@pytest.fixture
def methods(monkeypatch):
    """The names of the solver's methods that are tried, in order."""
    tried = []

    def recording(long, work, *arguments, **callbacks):
        tried.append("gradients" if arguments[-1] is False else work.__name__)
        return work(*arguments, **callbacks)

    monkeypatch.setattr(dispatch, "cancellable", recording)
    return tried
