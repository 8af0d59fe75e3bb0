"""Roll calls, in the shapes and codings in which they are published."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reading_helpers import edges_of, offered, read, reading

from eigenlens.core import InputError, load
from eigenlens.core.origins import ABSTAINED

VOTES = {"Al": "++-+0", "Bo": "+--+-", "Cy": "-++++", "Di": "-0++-"}
WORDS = {"+": "Yea", "-": "Nay", "0": "Not Voting"}
# The fourth item is unanimous, and does not count.
AGREED = {"Al-Bo": 2 / 3, "Al-Cy": 1 / 3, "Bo-Di": 1 / 3, "Cy-Di": 2 / 3}


def long(words=WORDS, votes=VOTES):
    rows = [(who, f"b{k}", words[v]) for who, own in votes.items() for k, v in enumerate(own)]
    return pd.DataFrame(rows, columns=["voter", "bill", "vote"])


def wide(words=WORDS):
    return long(words).pivot(index="voter", columns="bill", values="vote")


SAVED = {
    "long": long(),
    "long, in another order": long()[["vote", "bill", "voter"]],
    "long, without absences": long()[long().vote != "Not Voting"],
    "long, listed twice": pd.concat([long(), long()]),
    "wide": wide().reset_index(),
    "wide, y and n": wide({"+": "y", "-": "n", "0": "?"}).reset_index(),
    "transposed": wide().T.reset_index(),
}


@pytest.mark.parametrize("table", SAVED.values(), ids=SAVED)
def test_shapes_that_their_names_settle(table):
    result = reading(text := table.to_csv(index=False))
    again = read(text, **result.options.model_dump())
    for graph in (result.graph, again, load(table.reset_index(drop=True))):
        assert edges_of(graph) == pytest.approx(AGREED)
        assert graph.features.votes
        cast = graph.features.values.toarray()[graph.node("Al")]
        assert dict(zip(graph.features.names, cast, strict=True)) == {
            "b0": 1, "b1": 1, "b2": -1, "b4": 0
        }  # fmt: skip


@pytest.mark.parametrize("shape", [long, wide])
@pytest.mark.parametrize("codes", [(1, -1, 0), (1, 0, None), (True, False, None)])
def test_usual_numbers(shape, codes):
    graph = load(shape(dict(zip("+-0", codes, strict=True))), kind="votes")
    assert edges_of(graph) == pytest.approx(AGREED)


def test_unknown_names_and_codes_are_asked_about():
    unnamed = long().set_axis(["who", "what", "how"], axis=1)
    assert edges_of(load(unnamed, kind="votes")) == pytest.approx(AGREED)
    text = unnamed.assign(when=1 + (unnamed.what > "b1")).to_csv(index=False)
    first = offered(text)[0].options
    assert [first[f"{role}_column"] for role in ("voter", "item", "layer")] == [
        "who",
        "what",
        "when",
    ]
    coded = long({"+": 1, "-": 3, "0": 2}).to_csv(index=False)
    readings = offered(coded, kind="votes")
    assert [r.options.get("abstain") for r in readings[:2]] == [None, "2"]
    assert edges_of(read(coded, **readings[0].options)) == pytest.approx(AGREED)


def test_faults():
    text = long().to_csv(index=False)
    with pytest.raises(InputError, match="line 22 has the vote 'Yae'"):
        read(text + "Ed,b0,Yae\n")
    with pytest.raises(InputError, match="two unlike votes by 'Al' on 'b0'"):
        read(text + "Al,b0,Nay\n")
    with pytest.raises(InputError, match="no two voters are left"):
        read(text, min_votes=9)


def test_periods_are_layers_and_a_party_may_change():
    early = long().assign(session=9, party=long().voter.map(lambda who: "LR"[who > "B"]))
    late = early[early.voter != "Di"].assign(
        session=10, party=early.voter.map(lambda w: "LR"[w > "C"])
    )
    graph = load(pd.concat([late, early], ignore_index=True))
    assert graph.ids == ("Al@9", "Bo@9", "Cy@9", "Di@9", "Al@10", "Bo@10", "Cy@10")
    assert graph.attributes["party"].codes.tolist() == [0, 1, 1, 1, 0, 0, 1]
    assert (graph.default_eps, graph.between.nnz, graph.features.values.shape) == (0.1, 6, (7, 8))
    assert edges_of(graph)["Al@10-Bo@10"] == pytest.approx(2 / 3)


@given(st.lists(st.text("+-0", min_size=6, max_size=6), min_size=2, max_size=5))
def test_agreement_is_counted_pair_by_pair(rows):
    votes = {f"v{k}": row for k, row in enumerate(["+++++-", "+-----", *rows])}
    expected = {}
    for a, b in combinations(votes, 2):
        both = [x == y for x, y in zip(votes[a], votes[b], strict=True) if "0" not in (x, y)]
        if any(both):
            expected[f"{a}-{b}"] = np.mean(both)
    assert edges_of(load(long(votes=votes), minority=0, min_votes=1)) == pytest.approx(expected)


def test_voteview_s_files_give_the_built_in_senate(real_data):
    names = [f"senate/S{c}_{kind}.csv" for kind in ("votes", "members") for c in (107, 108)]
    tables = [pd.read_csv(real_data(name) / name).assign(chamber="House") for name in names]
    votes, members = (pd.concat(part, ignore_index=True) for part in (tables[:2], tables[2:]))
    own, senate = load(votes, nodes=members, min_votes=1), load("senate", first=107, last=108)
    order = [own.node(name.replace("-", "@")) for name in senate.ids]
    assert own.n == senate.n
    assert (own.weights()[order][:, order] != senate.weights()).nnz == 0
    assert own.labels[own.node("49700@108")].startswith("SESSIONS")
    assert {"100", "200"} < set(own.attributes["party_code"].names)


@given(st.lists(st.text("+-a0", min_size=6, max_size=6), min_size=1, max_size=5))
def test_an_abstention_is_half_a_disagreement_and_only_unanimous_items_go(rows):
    votes = {f"v{k}": row for k, row in enumerate(["++++a-", "+-----", "+-----", *rows])}
    items = [k for k in range(6) if len({row[k] for row in votes.values()} - {"0"}) > 1]
    place, expected = {"+": 1, "a": 0.5, "-": 0}, {}
    for a, b in combinations(votes, 2):
        both = [(votes[a][k], votes[b][k]) for k in items if "0" not in (votes[a][k], votes[b][k])]
        if any(shares := [1 - abs(place[x] - place[y]) for x, y in both]):
            expected[f"{a}-{b}"] = np.mean(shares)
    graph = load(long(WORDS | {"a": "Abstain"}, votes), min_votes=1)
    assert edges_of(graph) == pytest.approx(expected)
    assert graph.features.values[graph.node("v0"), items.index(4)] == ABSTAINED


def test_a_voter_with_under_a_fifth_of_the_items_is_left_out_and_named():
    votes = {
        "Al": "+-" * 5,
        "Bo": "-+" * 5,
        "Cy": "+" * 10,
        "Di": "++" + "0" * 8,
        "Ed": "+" + "0" * 9,
    }
    graph = load(long(votes=votes))
    assert graph.ids == ("Al", "Bo", "Cy", "Di")
    assert "Left out, with too few votes to place: Ed." in graph.notes
    assert load(long(votes=votes), min_votes=1).n == 5


@pytest.mark.parametrize("table", [SAVED["long"], SAVED["wide"], SAVED["transposed"]])
def test_a_table_of_items_describes_them(table):
    items = pd.DataFrame({"date": "2020-05-01", "no": ["b2", "b0"], "title": ["SHIPS", "On tea"]})
    lines = load(table, items=items).features.descriptions
    assert lines == ["2020-05-01: On tea", "", "2020-05-01: Ships", ""]
    with pytest.raises(InputError, match="describes none of the items"):
        load(table, items=items.assign(no="x"))


def test_the_un_follows_voeten_s_index(real_data):
    own = real_data("own/un_votes.csv.gz", "own/un_roll_calls.csv.gz") / "own"
    graph = load(own / "un_votes.csv.gz", items=own / "un_roll_calls.csv.gz")
    assert sum(name.endswith("(50)") for name in graph.features.names) == 81
    pair = graph.node("United States@50"), graph.node("Japan@50")
    assert graph.weights()[pair] == pytest.approx(0.52, abs=0.005)
    assert graph.features.descriptions[0].startswith("1980-10-07: To Approve a Resolution")


def test_voteview_s_roll_calls_describe_an_own_file(real_data):
    folder = real_data("senate/S110_votes.csv", "senate/S110_rollcalls.csv") / "senate"
    own = load(folder / "S110_votes.csv", items=folder / "S110_rollcalls.csv")
    assert own.features.descriptions == load("senate", first=110, last=110).features.descriptions
    assert all(line.startswith("200") for line in own.features.descriptions)
