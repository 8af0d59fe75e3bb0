import re
from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from eigenlens.components.cli import main
from eigenlens.components.export.print_figures import Paper, paper_figure
from eigenlens.components.export.snippet import snippet
from eigenlens.components.page.frames import completed, frame
from eigenlens.components.server import create_app
from eigenlens.components.state import patched
from eigenlens.components.storage import Storage
from eigenlens.components.views import lens_for, panel_named, sweep
from eigenlens.components.views.view import Pace
from eigenlens.core import Graph, load, spectrum
from eigenlens.core.sweep import CouplingScan, plan_sweep, read_table, run_sweep, table_bytes
from eigenlens.core.sweep.measurements import measures_of

STORAGE = Storage()
SMALL = {"size": "12"}
ONE_AXIS = {"view": "sweep", "scan": "0", "run": "1", "up": "-", "replicates": "1"}


def swept(**query):
    lens = lens_for(ONE_AXIS | query, STORAGE)
    completed(panel_named("phase"), lens)
    return lens


def clicks(lens):
    dots = sweep.phase_figure(lens)["data"][-1]
    return [dict(zip(dots["meta"].get("sets", ()), at, strict=True)) for at in dots["customdata"]]


def opened(plan):
    return {
        "view": "sweep",
        "results": STORAGE.uploads.store(table_bytes(plan, run_sweep(plan)), "t.csv"),
    }


@pytest.mark.parametrize("source", ["karate", "dolphins"])
def test_the_headline_names_just_the_couplings_that_have_its_transition(source, real_data):
    real_data("graphs/dolphins.gml", "graphs/dolphins_gt.gml")
    lens = lens_for({"view": "sweep", "source": source}, STORAGE)
    completed(panel_named("heat"), lens)
    scan, said = sweep.scan(lens), sweep.headline(lens)
    if not (rank := re.match(r"The transition is at rank (\d+) for ε (.*)", said)):
        assert set(scan.transitions) == {None}
        return
    spans = [re.findall(r"[\d.]+", span) for span in rank[2].split(" and ")]
    named = [any(float(span[0]) <= eps <= float(span[-1]) for span in spans) for eps in scan.eps]
    assert named == [first == int(rank[1]) for first in scan.transitions]


def test_the_headline_leaves_out_the_gaps():
    lens = lens_for({"view": "sweep", "size": "11", "seed": "77"}, STORAGE)
    sweep.scans(lens).latest = CouplingScan(range(1, 8), None, None, (2, 2, None, 3, 2, None, None))
    assert sweep.headline(lens) == "The transition is at rank 2 for ε from 1 to 2 and at 5"


@pytest.mark.parametrize(
    ("counts", "size", "page"),
    [
        ("2,5,10", "40", {}),
        ("2,35", "4", {}),  # past the ranks that the page shows of the loaded graph
        ("2,5", "10", {"band": "3 to 4"}),
        ("2,5", "10", {"operator": "adjacency"}),
    ],
)
def test_the_page_and_the_shell_make_the_same_table(counts, size, page, tmp_path):
    options = [part for name, value in page.items() for part in (f"--{name}", value)]
    command = f"sweep twolevel --vary count={counts} -s size={size} --eps 1 --workers 1 -o"
    with pytest.raises(SystemExit):
        main([*command.split(), str(tmp_path / "t.csv"), *options])
    lens = swept(across="count", across_values=counts, size=size, **page)
    assert sweep.table(lens) == read_table((tmp_path / "t.csv").read_bytes())


def test_each_point_has_its_own_band_and_opens_on_it():
    lens = swept(across="count", across_values="2,5,10", size="10")
    assert [click["rank"] for click in clicks(lens)] == ["2", "5", "10"]
    note = sweep.phase_figure(lens)["layout"]["meta"]["note"]
    assert note.startswith("ranks vary from 2 to 3 up to 10 to 19")


def test_the_diagram_its_file_and_its_clicks_keep_the_operator():
    lens = swept(across_values="0.5", size="20", operator="laplacian")
    plan, (row,) = read_table(table_bytes(*sweep.table(lens)))
    exact = spectrum(load("twolevel", size=20), 9, 0.5, "laplacian")
    assert row.ipr == pytest.approx(exact.ipr[5:].mean(), rel=1e-3)
    assert (plan.operator, clicks(lens)[0]["operator"]) == ("laplacian", "laplacian")


def test_a_table_of_a_graph_opens_points_of_that_graph_alone():
    def table_of(graph):
        return opened(plan_sweep(graph, {"eps": [0.5, 1]}, k=5)) | {"source": "karate"}

    other = Graph.from_matrix(nx.to_numpy_array(nx.path_graph(8)), groups="aaaabbbb")
    assert clicks(lens_for(table_of(other), STORAGE)) == [{}, {}]
    assert [at["eps"] for at in clicks(lens_for(table_of(load("karate")), STORAGE))] == ["0.5", "1"]


def test_an_opened_table_stands_among_its_own_settings():
    query = opened(plan_sweep("twolevel", {"p2": [0.1, 0.3]}, {"size": 13}, k=9))
    query |= {"source": "karate"}
    made = frame(query, set(Pace), STORAGE)
    assert re.fullmatch("t.csv: a sweep of TwoLevel.* over p2", made["texts"]["headline"])
    assert list(made["panels"]) == ["phase"]
    around = "".join(
        made["regions"][name] for name in ("source-controls", "view-controls", "strip")
    )
    assert "size = 13" in around and re.findall('data-setting="(.*?)"', around) == ["measure"]
    caption = paper_figure(lens_for(query, STORAGE), "phase", Paper(2000))["layout"]["annotations"][
        0
    ]["text"]
    assert "size = 13" in caption and "Karate" not in caption


def test_an_upload_s_reading_is_swept_as_in_the_shell_and_its_points_open(tmp_path):
    text = "width,height\n" + "".join(f"{x**1.5:.2f},{x % 7 / 3:.2f}\n" for x in range(30))
    (path := tmp_path / "p.csv").write_text(text)
    upload = {"source": "upload", "kind": "observations", "k": "4", "neighbours": "7"}
    upload["file"] = STORAGE.uploads.store(text.encode(), path.name)
    lens = swept(across_values="3,9", **upload)
    plan = plan_sweep(path, {"neighbours": [3, 9]}, {"kind": "observations"}, k=4, eps=1)
    assert sweep.table(lens) == (plan, list(run_sweep(plan)))
    for shown in (lens, lens_for(opened(plan) | upload, STORAGE)):
        opening = [(at["neighbours"], at["file"]) for at in clicks(shown)]
        assert opening == [("3", upload["file"]), ("9", upload["file"])]
    assert clicks(lens_for(opened(plan), STORAGE)) == [{}, {}]


def test_a_link_runs_the_sweep_that_was_run_and_no_other():
    query = ONE_AXIS | {"size": "12", "across": "operator"}
    query |= frame(query, {Pace.LIVE}, STORAGE)["patch"]
    assert frame(query, {Pace.LIVE}, Storage())["again"]
    edited = frame(query | {"p1": "0.7"}, {Pace.LIVE}, STORAGE)
    assert (edited["again"], edited["patch"]) == (None, {"run": None, "ran": None})
    assert [at.get("operator") for at in clicks(swept(**query))][:2] == ["walk", "adjacency"]


def framed(query, storage=STORAGE):
    """The frame once its sweep has finished, and the query with what the frames wrote into it."""
    while True:
        made = frame(query, {Pace.LIVE}, storage)
        query = patched(query, made["patch"])
        if not made["again"]:
            return made, query


def note_of(made):
    return made["panels"]["phase"]["figure"]["layout"]["meta"]["note"]


def measures_in(made):
    menu = re.search('id="set-measure".*?</select>', made["regions"]["view-controls"])[0]
    return {*re.findall('value="(.*?)"', menu)}


def test_only_measures_that_the_graph_or_the_table_has_are_offered():
    always = {"n_ipr", "ipr", "transition", "findings", "spacing"}
    path = {"source": "upload", "file": STORAGE.uploads.store(b"a b\nb c\nc d\n", "path.txt")}
    made, _ = framed(ONE_AXIS | path | {"measure": "host_mass"})
    assert measures_in(made) == always and made["controls"]["measure"]["text"] == "n_ipr"
    assert measures_in(framed(ONE_AXIS | SMALL)[0]) == always | {"host_mass", "f1"}
    made, _ = framed(opened(plan_sweep("twolevel", {"eps": [0.1]}, SMALL)) | {"measure": "f1"})
    assert measures_in(made) == {"n_ipr", "ipr", "host_mass", "transition"}
    assert made["controls"]["measure"]["text"] == "n_ipr" and "no value" not in note_of(made)


def test_a_diagram_says_why_it_is_empty_or_has_gaps():
    def said(**query):
        return framed(ONE_AXIS | SMALL | query)[0]["panels"]["phase"].get("instead", "")

    assert "value for “Transition rank”" in said(measure="transition", k="1")
    assert "last rank is 59" in said(band="70-80")
    made, _ = framed(ONE_AXIS | SMALL | {"measure": "transition", "across_values": "0.1,5"})
    assert note_of(made) == "not tested against chance; 2 of 2 points; 1 with no value"


@pytest.mark.parametrize("stopped", [{}, {"run": None}])
def test_a_diagram_outlasts_a_change_of_measure_or_last_rank_and_says_what_it_lacks(stopped):
    made, query = framed(ONE_AXIS | SMALL | {"across_values": "0.1,1"})
    query, plain = patched(query, stopped), note_of(made)
    for edit, remark in (
        ({"measure": "ipr"}, ""),
        ({"measure": "spacing"}, "press Run for “Spacing ratio”; "),
        ({"k": "12"}, "press Run for last rank 12 in place of 100; "),
    ):
        # A link to a sweep that was not stopped shows the same on another server.
        edited, after = framed(query | edit, STORAGE if stopped else Storage())
        assert note_of(edited) == remark + plain and after == query | edit
    again, _ = framed(patched(query, {"k": "12", "measure": "spacing", "run": "1", "ran": None}))
    assert note_of(again) == "2 of 2 points"


@pytest.mark.parametrize("edit", [{"measure": "spacing"}, {"k": "3", "measure": "ipr"}])
def test_a_scene_and_a_snippet_give_the_diagram_that_was_seen_and_not_the_one_that_awaits_run(edit):
    _, query = framed(ONE_AXIS | SMALL | {"across_values": "0.1,1", "replicates": "2"})
    query |= edit | {"panels": "phase"}
    lens = lens_for(query, STORAGE)
    scene = create_app().server.test_client().post("/api/scene", json={"query": query}).json
    staged = swept(**scene["settings"])
    assert sweep.table(staged)[0] == sweep.table(lens)[0]
    assert sweep.chosen_measure(staged) == edit["measure"].replace("spacing", "host_mass")
    names = {}
    exec(snippet(lens, "phase"), names)
    seen = paper_figure(lens, "phase", Paper())
    np.testing.assert_allclose(names["fig"].data[-1].y, seen["data"][-1]["y"])


def test_a_link_of_an_earlier_release_still_runs():
    query = {"view": "sweep", "size": "20", "replicates": "1", "run": "1", "ran": "84007c7c"}
    assert frame(query | {"scan": "0"}, {Pace.LIVE}, Storage())["again"]


@pytest.mark.parametrize("chosen", [{}, {"k": "12"}, {"k": "12", "band": "5-20"}])
def test_the_box_shows_the_last_rank_that_is_swept(chosen):
    made, query = framed(ONE_AXIS | SMALL | {"across_values": "1"} | chosen)
    assert made["controls"]["k"]["text"] == str(sweep.table(lens_for(query, STORAGE))[0].k)


def test_a_rank_up_to_the_one_in_the_box_can_be_selected():
    made, query = framed({"view": "sweep", "scan": "0", "size": "12", "rank": "45"})
    assert (made["shown"]["rank"], query["k"], made.get("notice")) == (45, "100", None)


def test_a_click_on_a_transition_opens_that_rank_in_a_replicate_that_has_it():
    lens = swept(measure="transition", across_values="0.1,2,5,10", size="20", replicates="3")
    means = sweep.phase_figure(lens)["data"][-1]["y"]
    assert len({*means}) > 2
    for click, mean in zip(clicks(lens), means, strict=True):
        there = lens_for(patched({}, click), STORAGE)
        assert there.rank == there.spectrum.transition and abs(there.rank - mean) < 1


def test_the_count_of_findings_is_that_of_the_page_s_verdicts():
    lens = swept(measure="findings", across_values="0.1", size="30", k="12", band="3-7")
    made = frame(patched({}, clicks(lens)[0]), set(Pace), STORAGE)
    found = lens_for(patched({}, clicks(lens)[0]), STORAGE).found
    confirmed = sum(map(found.confirms, range(3, 8)))
    assert "error" not in made and 0 < sweep.table(lens)[1][0].findings == confirmed < 5


def test_a_decimal_comma_in_from_or_to_is_one_number():
    made, query = framed(ONE_AXIS | SMALL | {"across_values": "0,1:2,5:3"})
    assert sweep.table(lens_for(query, STORAGE))[0].axes == (("eps", (0.1, 1.3, 2.5)),)
    assert made["controls"]["across_range"]["text"] == "0.1:2.5:3"


@pytest.mark.parametrize("values", ["0,1, 0,5", "0,1; 0,5", "0,05", "1,000:2000:3", "1:2,000:3"])
def test_a_comma_that_may_stand_inside_a_number_is_refused(values):
    made, _ = framed(ONE_AXIS | SMALL | {"across_values": values})
    assert "could be one number or two" in made["panels"]["phase"]["instead"]


def test_a_click_takes_the_replicate_that_is_nearest_to_the_mean():
    plan = plan_sweep("twolevel", {"eps": [1]}, SMALL, replicates=3)
    rows = (replace(row, transition=(2, 4, 5)[row.replicate]) for row in run_sweep(plan))
    table = STORAGE.uploads.store(table_bytes(plan, rows), "t.csv")
    (click,) = clicks(
        lens_for({"view": "sweep", "results": table, "measure": "transition"}, STORAGE)
    )
    assert (click["rank"], click["seed"]) == ("4", "1")


def test_a_large_graph_has_no_spacing_ratio_and_a_signed_one_no_f1():
    assert "spacing" not in measures_of(load("anderson", lattice="chain", size=5001))
    weights, known = np.ones((6, 6)), (np.arange(5),)
    assert "f1" in measures_of(Graph.from_matrix(weights, communities=known))
    assert "f1" not in measures_of(Graph.from_matrix(-weights, communities=known, signed=True))


def test_the_plots_have_no_more_ranks_than_the_box_says():
    many_beads = {"count": "90", "size": "2"}
    assert (
        lens_for(many_beads, STORAGE).k > lens_for(many_beads | {"view": "sweep"}, STORAGE).k == 100
    )
