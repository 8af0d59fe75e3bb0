import numpy as np
import planted
import pytest

import eigenlens as el
from eigenlens.core.places import telling
from eigenlens.core.places.searching import turnout


@pytest.fixture(scope="module")
def un_findings(un):
    return el.findings(el.spectrum(un, 60))


def test_the_west_grows_when_the_east_joins_it(un, un_findings):
    west = un_findings.places.timeline[0]
    sizes = [len(each.members) for each in west.places]
    assert west.name.startswith("United States") and len(sizes) == 20
    assert all(20 <= size <= 25 for size in sizes[:10]) and all(
        45 <= size <= 60 for size in sizes[12:]
    )
    assert {each.verdict for each in west.places} == {"real"}
    (change,) = [each for each in west.changes if un.layers.names[each.layer] == "45"]
    assert {"Poland", "Hungary", "Czechoslovakia", "Bulgaria", "Romania"} <= set(change.joined)
    assert "In session 45, " in telling.thread_story(un, west)
    assert all(each.items[0].about[:4].isdigit() for each in west.places)


def test_each_session_keeps_its_split_and_no_pole_is_an_absentee(un, un_findings):
    beyond = [each for each in un_findings if each.verdict.beyond_chance]
    assert min(each.rank for each in un_findings) >= 20
    assert {part.place.layer for each in beyond for part in each.parts} == set(range(20))
    poles = np.array([node for each in beyond for pole in each.poles for node in pole])
    assert turnout(un, poles).min() >= 0.5
    leaders = np.array([each.leaders[0] for each in un_findings.places])
    assert turnout(un, leaders).min() >= 0.5


def test_the_senate_shows_its_parties_and_the_southern_democrats(senate):
    found = el.findings(el.spectrum(senate))
    threads = {each.name: each for each in found.places.timeline[:5]}
    assert len(threads["Democrats"].places) > 30 and len(threads["Republicans"].places) > 30
    years = [1927 + 2 * each.layer for each in threads["Southern Democrats"].places]
    assert {year // 10 for year in years} >= {194, 195, 196} and max(years) < 1985
    # Rank 82 is two senators who served for a few days.
    assert [each.verdict for each in found if each.rank == 82] == ["chance"]
    party, congress = senate.attributes["party"], senate.layers.codes
    parties = [
        np.flatnonzero((congress == layer) & (party.codes == party.names.index(name)))
        for layer in range(96 - 70, 41)
        for name in ("Democrat", "Republican")
    ]
    assert planted.recovered(found.places, parties, 0.7) >= 0.8 * len(parties)


def test_a_switch_of_sides_is_told_and_a_newcomer_is_no_switch():
    random, tables = np.random.default_rng(0), []
    for left in (12, 12, 14):
        sides = np.where(np.arange(40) < left, 1, -1)[:, None] * random.choice([-1, 1], 60)
        tables.append(sides * random.choice([1, -1], (40, 60), p=[0.9, 0.1]))
    tables[0][3] = 0
    threads = el.places(el.spectrum(planted.sessions(tables), 6)).timeline
    small, large = sorted(threads, key=lambda each: len(each.places[0].members))
    assert [(set(c.joined), c.left) for c in small.changes] == [(set(), ()), ({"v12", "v13"}, ())]
    assert set(large.changes[1].left) == {"v12", "v13"}
