import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Tests run side by side, where BLAS threads would only spin against each other.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# No result reaches a test from the disk, unless that test asks for an archive of its own.
os.environ["EIGENLENS_DISK"] = "0"

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=25,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def unavailable():
    """Skip for want of something outside the repository. In CI that is a failure."""
    return pytest.fail if os.environ.get("CI") else pytest.skip


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    """Tests read the user's data folder, and leave the user's cache alone."""
    from eigenlens.core.sources.files import data_folder

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EIGENLENS_DATA", str(data_folder()))
        patch.setenv("EIGENLENS_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XDG_STATE_HOME", str(tmp_path_factory.mktemp("state")))
        yield


@pytest.fixture(scope="session")
def real_data(unavailable, private_cache):
    """`real_data("senate/S070_votes.csv", ...)` gives the data folder if it holds those files."""
    folder = Path(os.environ["EIGENLENS_DATA"])

    def require(*names):
        for name in names:
            if not (folder / name).exists():
                unavailable(f"needs {name} in the data folder (EIGENLENS_DATA)")
        return folder

    return require


@pytest.fixture(scope="session")
def senate(real_data):
    from eigenlens.core import load

    real_data(
        *(f"senate/S{c:03}_{kind}.csv" for c in range(70, 111) for kind in ("votes", "members"))
    )
    return load("senate")


@pytest.fixture(scope="session")
def migration(real_data):
    from eigenlens.core import load

    real_data("migration/adj.npz", "migration/counties.txt")
    return load("migration")


@pytest.fixture(scope="session")
def migration_spectrum(migration):
    from eigenlens.core import spectrum

    return spectrum(migration)


@pytest.fixture(scope="session")
def un(real_data):
    from eigenlens.core import load

    own = real_data("own/un_votes.csv.gz", "own/un_roll_calls.csv.gz") / "own"
    return load(own / "un_votes.csv.gz", items=own / "un_roll_calls.csv.gz")
