import numpy as np
import pytest

from eigenlens.core import load, spectrum


def test_the_graph_is_the_census_table(migration):
    assert (migration.n, migration.weights().nnz) == (3075, 1_091_764)
    assert "721,432 flows of 46,629,022 people" in migration.notes[0]


def test_rows_are_matched_to_the_right_counties(migration, real_data):
    from scipy import sparse

    flows = sparse.load_npz(real_data() / "migration/adj.npz").tocsr()
    queens, broward = migration.node("36081"), migration.node("Broward County, FL")
    assert flows[queens, broward] == 10_460


def test_the_expected_spectrum(migration):
    result = spectrum(migration)
    assert result.values[1:4] == pytest.approx([0.993031, 0.989575, 0.987968], abs=5e-7)
    medians = [np.median(result.ipr[a:b]) for a, b in ((1, 11), (11, 50), (50, 100))]
    assert medians == pytest.approx([0.00129, 0.00285, 0.00877], abs=5e-6)
    assert len(set(result.components)) == 1
    hosts = {
        7: ("MI", 0.50),
        19: ("CA", 0.49),
        24: ("ME", 0.54),
        37: ("UT", 0.52),
        48: ("GA", 0.60),
        98: ("NY", 0.83),
    }
    for rank, (state, mass) in hosts.items():
        assert result.group_mass[migration.group_ticks.index(state), rank] == pytest.approx(
            mass, abs=0.005
        )


@pytest.mark.parametrize(("kernel", "value"), [("sum", 0.897408), ("product", 0.939825)])
def test_the_other_kernels(migration, kernel, value):
    assert spectrum(load("migration", kernel=kernel), k=1).values[1] == pytest.approx(
        value, abs=5e-7
    )
