import itertools
from dataclasses import replace

import networkx as nx
import numpy as np
import plotly.graph_objects as go
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

from eigenlens.components.export.print_figures import paper_figure
from eigenlens.components.figures.node_axis import thinned
from eigenlens.components.figures.outlines import atlas, border, county_shapes
from eigenlens.components.page.encoding import encoded
from eigenlens.components.page.frames import Board, early_frame, first_frame, frame
from eigenlens.components.results import judgement
from eigenlens.components.results.drawings import axis_of
from eigenlens.components.results.seed_nodes import seeds_of
from eigenlens.components.state import PAGE_SOURCES, Page, parse, query_of, seed_ids, seeds_text
from eigenlens.components.storage import Storage, warm_solves
from eigenlens.components.storage.archive import Archive
from eigenlens.components.storage.signed_folder import SignedFolder
from eigenlens.components.views import VIEWS, explain, lens_for, sweep
from eigenlens.components.views.view import Pace
from eigenlens.core import Graph, InputError
from eigenlens.core.export import npz_bytes
from eigenlens.core.progress import watched

STORAGE = Storage()


def uploaded(text, **more):
    return {"source": "upload", "file": STORAGE.uploads.store(text.encode(), "graph.csv"), **more}


def edge_list(network):
    return "source,target\n" + "\n".join(f"n{a},n{b}" for a, b in network.edges)


SMALL = {
    "model": {"size": "20"},
    "uncoupled": {"size": "20", "eps": "0"},
    "one bead": {"beads": "E", "size": "30"},
    "grid": {"beads": "E", "count": "30", "size": "1", "scaffold": "grid", "links": "matched"},
    "only links": {
        "beads": "E",
        "count": "3",
        "size": "9",
        "e_density": "0",
        "link_density": "0.4",
    },
    "sparse": {"beads": "EE", "size": "40", "e_density": "0.02", "link_density": "0"},
    "window": {"size": "20", "near": "0.1", "k": "5"},
    "laplacian": {"size": "20", "operator": "laplacian", "drawing": "graph", "shows": "ritz"},
    "modularity": {"size": "20", "operator": "modularity", "tiles": "csl", "zoom": "nodes:10,30"},
    "regularized": {"size": "20", "operator": "regularized", "overview": "1"},
    "signed": {"source": "anderson", "size": "3", "overview": "1", "replicates": "1"},
    "diagonal": {"source": "anderson", "lattice": "chain", "size": "9", "eps": "0", "near": "0"},
    "absolute": {"source": "anderson", "size": "3", "absolute": "1"},
    "karate": {"source": "karate", "tiles": "histogram", "beside": "heat", "method": "talk"},
    "overlap": {"source": "overlap", "exact": "1", "size": "10", "shared": "3"},
    "one edge": "a,b\n",
    "self-loop": "source,target\na,a\n",
    "star": edge_list(nx.star_graph(30)),
    "pieces": edge_list(nx.disjoint_union_all([nx.path_graph(n) for n in (2, 3, 9)])),
    "isolate": "source,target,weight\na,b,1\nb,c,1\nc,d,0\n",
    "layers": "source,target,year\na,b,1\nb,c,1\na,c,2\nb,c,2\n",
    "counties": "source,target\n01001,01003\n01003,06037\n06037,02020\n",
}


def finished(query):
    for _ in range(200):
        made = frame(query, set(Pace), STORAGE)
        if made.get("again") is None:
            return made
    raise AssertionError("the frame never finished")


@pytest.mark.parametrize(("name", "view"), list(itertools.product(SMALL, VIEWS)))
def test_every_view_draws_every_kind_of_graph(name, view):
    query = uploaded(SMALL[name]) if isinstance(SMALL[name], str) else SMALL[name]
    query = {"view": view, "k": "12", "run": "1", "across_values": "0.1,1", "up": "-", **query}
    made = finished(query)
    assert "error" not in made
    assert made["texts"]["headline"]
    encoded(made)
    for panel, content in made["panels"].items():
        assert content.get("instead") or content.get("html") or content["figure"]["data"], panel
        for side in ("xaxis", "yaxis") if "figure" in content else ():
            low, high = content["figure"]["layout"][side]["range"]
            assert np.isfinite([low, high]).all() and low != high, panel
    if name in ("model", "karate"):
        assert [panel for panel, content in made["panels"].items() if "instead" in content] == []


@pytest.mark.parametrize("view", VIEWS)
def test_every_figure_is_valid_plotly_with_axis_titles_and_the_settings(view):
    lens = lens_for({"view": view, "size": "20", "k": "12", "run": "1", "replicates": "1"}, STORAGE)
    for panel in (*Board(lens).screen, *Board(lens).below):
        if not panel.text:
            layout = go.Figure(paper_figure(lens, panel.name)).layout
            assert "size = 20" in layout.annotations[0].text.replace("<br>", " ")
            assert all(a.title.text for a in (layout.xaxis, layout.yaxis) if a.visible), panel.name


def test_every_mainland_county_is_drawn_and_the_saved_map_is_polygons(migration):
    shapes = county_shapes(migration)
    drawn_as = {
        atlas().codes[s]: migration.ids[n] for s, n in zip(shapes.shapes, shapes.nodes, strict=True)
    }
    assert set(drawn_as.values()) == set(migration.ids)
    assert {
        code for code in atlas().codes if len(code) == 5 and code[:2] not in ("02", "15")
    } == set(drawn_as)
    assert (drawn_as["46102"], drawn_as["08014"], drawn_as["51510"]) == ("46113", "08013", "51013")
    saved = go.Figure(paper_figure(lens_for({"source": "migration", "k": "7"}, STORAGE), "vector"))
    assert sum(trace.fill == "toself" for trace in saved.data) > 10


def test_a_large_graph_sends_little_keeps_its_spikes_and_refines_on_zoom():
    query = {
        "count": "4",
        "size": "15000",
        "p1": "0.001",
        "p2": "0.0002",
        "link_density": "0.00001",
        "k": "5",
    }
    made = frame(query, set(Pace), STORAGE)
    assert len(encoded(made)) < 1_000_000
    vector = lens_for(query, STORAGE).vector

    def drawn(made):
        traces = made["panels"]["vector"]["figure"]["data"]
        return np.concatenate([trace["customdata"] for trace in traces if "customdata" in trace])

    assert {vector.argmin(), vector.argmax()} <= set(drawn(made))
    assert set(drawn(frame(query | {"zoom": "nodes:100,900"}, {Pace.AHEAD}, STORAGE))) >= set(
        range(100, 901)
    )


@given(st.lists(st.floats(-9, 9), min_size=1, max_size=300), st.integers(2, 50))
def test_thinning_keeps_the_extremes(values, most):
    kept = np.array(values)[thinned(np.array(values), 2 * most)]
    assert len(kept) <= 2 * most
    assert (kept.min(), kept.max()) == (min(values), max(values))


def test_no_data_set_shares_a_setting_s_name_with_the_page():
    for source in PAGE_SOURCES.values():
        assert not {"source", "preset", *Page.model_fields} & set(source.model_fields), source.name


def test_a_stored_link_keeps_its_meaning():
    link = {"beads": "EE2E2", "seed": "3", "eps": "0.1", "rank": "6", "flip": "1", "seeds": "3,17"}
    lens = lens_for(link, STORAGE)
    assert (lens.graph.edge_count, seeds_of(lens)) == (14_392, [3, 17])
    assert lens.vector[[420, 470]] == pytest.approx([0.10964, -0.09014], abs=1e-5)
    assert query_of(lens.source, lens.page) == {"source": "twolevel", **link}


VALUES = st.one_of(
    st.text(max_size=8),
    st.sampled_from(
        ["", "0", "1", "2", "-1", "0.5", "1e308", "nan", "9" * 30, "ipr", "nodes:5,5", '"', "\0"]
    ),
    st.sampled_from(
        ["nodes:-1e300,1e300", "eps", "p2", "0:1:3", "f1", "3-1", "talk", "eps=1", "source=x"]
    ),
)
KEYS = st.sampled_from(sorted({"source", "beads", "p1", "count", "file", *Page.model_fields}))


@settings(max_examples=250)
@given(view=st.sampled_from(sorted(VIEWS)), changes=st.dictionaries(KEYS, VALUES, max_size=4))
def test_any_link_gives_a_frame_or_a_message(view, changes):
    query = {"view": view, "size": "8", "present": str(len(changes) % 2), **changes}
    made = first_frame(query, set(Pace), STORAGE)
    encoded(made)
    assert made["error"]["message"] if "error" in made else made["panels"]
    try:
        parsed = parse(query)
    except InputError:
        return
    assert parse(query_of(*parsed)) == parsed


@given(st.lists(st.text(min_size=1), unique=True))
def test_any_ids_survive_a_link(ids):
    assert seed_ids(seeds_text(ids)) == ids


def test_a_zoom_left_over_from_a_larger_graph_shows_all_nodes():
    along = axis_of(lens_for({"count": "3", "zoom": "nodes:409,489"}))
    assert (along.start, along.stop) == (0, 300)


def test_an_export_draws_all_along_the_nodes_and_keeps_the_detail_of_its_zoom():
    lens = lens_for({"count": "600", "size": "10", "zoom": "nodes:100,300"}, STORAGE)
    places = axis_of(replace(lens, exported=True)).points(np.arange(6000.0))
    assert {0, *range(100, 301), 5999} < set(places.tolist()) and len(places) < 6000


def test_uploaded_counties_get_their_names_and_a_map_of_their_own_extent():
    made = frame(uploaded("source,target\n23015,23019\n23019,25001\n"), set(Pace), STORAGE)
    assert "Lincoln, Maine" in made["panels"]["top"]["html"]
    left, right = made["panels"]["vector"]["figure"]["layout"]["xaxis"]["range"]
    assert 850 < left < right < 975


def test_the_reverse_question_adds_up_all_of_a_senator_s_terms(senate):
    made = frame({"source": "senate", "about": "wellstone"}, {Pace.AT_REST}, STORAGE)
    terms = [node for node, label in enumerate(senate.labels) if "WELLSTONE" in label]
    expected = 100 * lens_for({"source": "senate"}, STORAGE).spectrum.csl[terms].sum(axis=0)
    assert made["panels"]["residents"]["figure"]["data"][0]["y"] == pytest.approx(expected)


def test_the_scan_leaves_repeated_eigenvalues_blank():
    heat = finished({"source": "karate", "view": "sweep"})["panels"]["heat"]["figure"]
    assert heat["layout"]["meta"]["note"].endswith("; blank: repeated")
    assert np.isnan(heat["data"][0]["z"][15]).all()


@pytest.mark.parametrize(("view", "work"), [("explain", explain.fitted), ("sweep", sweep.scans)])
def test_work_that_panels_share_waits_for_the_second_frame(view, work):
    query = {"view": view, "size": "21", "seed": "5150"}
    frame(query, set(Pace), STORAGE)
    assert work(lens_for(query, STORAGE)).latest is None
    frame(query, set(Pace), STORAGE)
    assert work(lens_for(query, STORAGE)).latest is not None


def test_a_link_to_all_modes_opens_on_all_places():
    made = frame({"eps": "0", "unmix": "1-2", "shows": "modes"}, list(Pace), Storage())
    assert made["panels"]["vector"]["figure"]["layout"]["meta"]["title"].endswith(" places")
    staged = frame({"unmix": "0-9", "present": "1", "panels": "modes"}, list(Pace), STORAGE)
    assert list(staged["panels"]) == ["places"] and "figure" in staged["panels"]["places"]


def test_the_verdicts_overrule_the_opening_rank_and_the_transition_but_not_the_user():
    def opened(paces, **settings):
        made = frame({"beads": "EEEEE", "eps": "0.1", "k": "12", **settings}, paces, storage)
        labels = [
            t for trace in made["panels"]["ipr"]["figure"]["data"] for t in trace.get("text", ())
        ]
        return made["shown"]["rank"], [each for each in labels if "transition" in each]

    storage = Storage()
    assert opened([Pace.AHEAD]) == (5, ["transition at 5?"])
    rank, transition = opened([Pace.JUDGED])
    assert rank in range(1, 5) and not transition
    assert opened([Pace.JUDGED], rank="7") == (7, [])
    assert opened([Pace.JUDGED], beads="22222") == (5, ["transition at 5"])


def test_places_come_before_their_verdicts_and_never_from_a_preview():
    storage, query = Storage(), {"size": "400", "beads": "22", "eps": "0.3", "k": "60"}
    for eps in ("0.1", "1"):
        lens_for(query | {"eps": eps}, storage).prepare()
    assert frame(query, [Pace.LIVE], storage, hurried=True)["shown"]["rough"]
    early = frame(query, [Pace.SHARPENED], storage, hurried=True)
    listed = early["panels"]["findings"]["html"]
    assert not early["shown"]["rough"] and "Bead 1" in listed and "verdict real" not in listed


PREVIEWED = {"size": "400", "beads": "22", "eps": "0.3", "k": "60"}


def previewed(storage, *couplings):
    """A hurried lens, once these couplings have been prepared too."""
    for eps in couplings:
        lens_for(PREVIEWED, storage).changed(eps=eps).prepare()
    return lens_for(PREVIEWED, storage, hurried=True)


def test_a_preview_improves_as_more_is_prepared_and_gives_way_to_the_exact_solve():
    storage = Storage()
    assert previewed(storage, 0.1, 1).spectrum.between == (0.1, 1)
    assert previewed(storage, 10**-0.5).spectrum.between == (0.1, 10**-0.5)
    exact = lens_for(PREVIEWED, storage).spectrum
    assert previewed(storage).spectrum is exact and previewed(storage).stand_in is None


def test_a_preview_is_neither_judged_nor_saved(tmp_path):
    storage = Storage(archive=Archive(SignedFolder(tmp_path, 2**28)))
    lens = previewed(storage, 0.1, 1)
    assert lens.stand_in is not None and lens.found is lens.places is None
    assert lens.entry(lens.graph) is not None and lens.entry(lens.spectrum) is None
    for refused in (
        judgement.tested,
        judgement.look_for_places,
        lambda lens: npz_bytes(lens.spectrum),
    ):
        with pytest.raises(InputError, match="A preview cannot be"):
            refused(lens)
    assert not frame(PREVIEWED | {"draws": "4"}, [Pace.JUDGED], storage, hurried=True)["shown"][
        "rough"
    ]


def test_verdicts_are_asked_for_unless_every_panel_was_drawn_with_them():
    storage, query = Storage(), {"size": "20", "k": "8", "draws": "4"}

    def asks(paces, **settings):
        return Pace.JUDGED in frame(query | settings, paces, storage)["later"]

    assert asks([Pace.AHEAD, Pace.LIVE])
    frame(query, [Pace.JUDGED], storage)
    assert not asks([Pace.AHEAD, Pace.LIVE])
    assert asks([Pace.LIVE])  # the other panels may have been fetched before the verdicts
    assert asks([Pace.AHEAD, Pace.LIVE], pin="size=21&k=8")


@pytest.mark.parametrize(
    ("groups", "size", "last"),
    [
        (5, 10, 30),
        (13, 10, 40),
        (35, 10, 90),
        (30, 100, 100),
        (75, 4, 100),
        (76, 4, 110),
        (150, 4, 200),
        (151, 4, 100),
    ],
)
def test_the_last_rank_that_a_link_leaves_out_stays_the_same(groups, size, last):
    n = groups * size
    ring = sparse.eye_array(n, k=1) + sparse.eye_array(n, k=-1)
    graph = Graph.from_matrix(ring, groups=np.arange(n) // size)
    assert lens_for({"source": "python"}, Storage(given=graph)).k == last


def test_a_refusal_of_verdicts_is_told_and_not_kept(monkeypatch):
    storage, query = Storage(), {"size": "30", "k": "6"}
    with monkeypatch.context() as patch:
        patch.setattr("eigenlens.core.limits.NULL_EDGES", 10)
        refused = frame(query, [Pace.JUDGED], storage)["panels"]["findings"]["html"]
    assert "No verdicts: That needs" in refused and "Bead 1" in refused
    assert "verdict real" in frame(query, [Pace.JUDGED], storage)["panels"]["findings"]["html"]


def test_a_long_solve_shows_its_verified_ranks_meanwhile(monkeypatch):
    monkeypatch.setattr(warm_solves, "HEAVY_ENTRIES", 0)
    query = {"count": "4", "size": "1500", "p1": "0.02", "p2": "0.004", "link_density": "0.0005"}
    query, storage, early = query | {"k": "20"}, Storage(), []
    assert early_frame(query, storage, 0) == {}

    def look(doing, fraction):
        with watched(lambda *_: None):
            if made := early_frame(query, storage, early[-1]["shown"]["last"] if early else 0):
                early.append(made)

    with watched(look):
        exact = lens_for(query, storage).spectrum
    last, dots = early[0]["shown"]["last"], early[0]["panels"]["ipr"]["figure"]["data"]
    assert last < 20 and early[0]["texts"]["headline"].endswith(f"(ranks 0 to {last} so far)")
    assert any(
        np.allclose(d["y"], exact.ipr[: last + 1], 1e-3) for d in dots if len(d["y"]) == last + 1
    )
    assert early_frame(query, storage, 0) == {}


def test_a_host_on_the_map_has_one_border_and_no_lines_inside():
    def length(codes):
        shapes = [at for at, code in enumerate(atlas().codes) if codes(code)]
        return np.linalg.norm(np.subtract(*border(np.array(shapes))), axis=1).sum()

    counties = length(lambda code: len(code) == 5 and code.startswith("20"))
    assert counties == pytest.approx(length(lambda code: code == "20"))
