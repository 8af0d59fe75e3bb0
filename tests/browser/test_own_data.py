import csv
import io
import re
import shlex
from pathlib import Path

import pytest
from driving import running_server

from eigenlens.core import load, spectrum
from eigenlens.core.findings import findings

SWEEP_TABLE = Path(__file__).parents[1] / "core" / "sweep" / "version1.csv"
FLOWS = b"from,to,count,cost\na,b,3,10\nb,a,1,10\nb,c,2,1\nc,d,5,1\n"
MARKUP = b"source,target\n<b>hub</b>,=1+1\n=1+1,<img src=x onerror=alert(1)>\n"


def test_an_upload_opens_says_what_was_read_and_can_be_corrected(app):
    app.open().upload("flows.csv", FLOWS)
    review = app.page.inner_text("#review")
    assert "flows.csv: 4 nodes, 3 edges" in review
    assert "added" in review
    assert "cost" in review
    by_count = app.values("vector")
    app.choose("column-4", "weight_column")
    assert app.query["weight_column"] == "cost"
    assert app.values("vector") != pytest.approx(by_count, abs=0.01)
    app.upload(
        "nodes.csv", b"id,label,group\na,Ann,x\nb,Bo,x\nc,Cy,y\nd,Di,y\n", "Add a node table…"
    )
    assert "2 groups" in app.page.inner_text("#review h2")
    app.click("Close").drag("#eps", 0.75, 0.4)
    assert app.shown["eps"] < 0.1
    assert "Ann" in app.page.wait_for_selector("[data-panel=top] table").inner_text()


def test_the_un_s_votes_need_no_choice(app, real_data):
    path = real_data("own/un_votes.csv.gz") / "own" / "un_votes.csv.gz"
    app.open().upload(path.name, path.read_bytes())
    assert "190 nodes in 20 layers" in app.page.inner_text("#review")
    graph = load(path)
    assert graph.partition.names == tuple(map(str, range(35, 55)))
    result = spectrum(graph, 30)
    usa = {k for k, name in enumerate(graph.ids) if name.startswith("United States@")}
    splits = [each for each in findings(result) if each.rank >= 20 and all(each.poles)]
    rank = next(f.rank for f in splits if sum(usa.isdisjoint(pole) for pole in f.poles) == 1)
    app.click("Close").type("rank", str(rank)).judged()
    assert app.values("vector") == pytest.approx(result.vectors[:, rank], abs=1e-4)
    poles = re.search(r"Two ends\s+(.*) against (.*)", app.page.inner_text("main")).groups()
    assert sum("United States" in pole for pole in poles) == 1


def test_the_school_s_contacts_need_one_choice(app, real_data):
    path = real_data("own/school_contacts.tsv.gz") / "own" / "school_contacts.tsv.gz"
    before = app.open().judged().headline
    app.upload(path.name, path.read_bytes())
    choices = app.page.locator("#review .readings button").all_inner_texts()
    assert [choice.partition(":")[0] for choice in choices] == [
        "242 nodes and 8,317 pairs", "242 nodes in 20 layers", "242 nodes in 2 layers"
    ]  # fmt: skip
    assert app.headline == before
    app.click(choices[0])
    assert "242 nodes, 8,317 edges, 11 groups" in app.page.inner_text("#review h2")
    assert "5B" in app.page.inner_text("[data-panel=vector]")
    app.choose("role-layer_width", "day")
    assert "242 nodes in 2 layers" in app.page.inner_text("#review")


def test_a_court_s_table_with_unknown_codes_goes_through_the_card(app, real_data):
    path = real_data(court := "../inputs/tables/court-votes.csv") / court
    app.open().upload(path.name, path.read_bytes()).choose("role-kind", "votes")
    assert app.page.input_value("#set-column-2") == "item_column"
    assert app.page.input_value("#set-code-2") == "auto"
    for code, side in ((2, "nay"), (3, "yea"), (4, "yea")):
        app.choose(f"code-{code}", side)
    assert "10 nodes, 36 edges" in app.page.inner_text("#review h2")
    expected = spectrum(load(path, shape="transposed", yea="1,3,4", nay="2"))
    assert app.values("vector") == pytest.approx(expected.vectors[:, app.shown["rank"]], abs=1e-4)
    app.choose("column-3", "ignored_columns").choose("code-4", "abstain")
    assert "9 nodes" in app.page.inner_text("#review h2")
    _, name, *words = shlex.split(app.page.locator("#review code").first.inner_text())
    graph = load(path.with_name(name), **dict(word.split("=", 1) for word in words[1::2]))
    assert "Abel" not in graph.ids and "Abstention: 4." in " ".join(graph.notes)
    vectors = spectrum(graph).vectors
    assert app.values("vector") == pytest.approx(vectors[:, app.shown["rank"]], abs=1e-4)
    app.upload("cases.csv", b"caseId,title\n1950-001,On tea\n", "Add a table of items…")
    assert "59 items have no description" in app.page.inner_text("#review")


def drop(app, *names_and_texts):
    app.page.evaluate(
        """parts => {
            const dataTransfer = new DataTransfer();
            for (let at = 0; at < parts.length; at += 2)
                dataTransfer.items.add(new File([parts[at + 1]], parts[at]));
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }""",
        list(names_and_texts),
    )


def test_a_dropped_file_is_taken_for_what_it_is_and_a_correction_keeps_the_view(app):
    app.open().page.evaluate("scrollTo(0, 900)")
    drop(app, "flows.csv", FLOWS.decode())
    app.page.wait_for_selector("#review h2:has-text('flows.csv: 4 nodes')")
    assert app.page.evaluate("scrollY") == 0
    chosen = {"seeds": "b", "operator": "laplacian", "rank": "2"}
    app.page.evaluate("eigenlens.change", chosen)
    drop(app.settled(), "people.csv", "id,group\na,x\nb,x\nc,y\nd,y\n")
    app.click("The node table of the open graph")
    assert "2 groups" in app.page.inner_text("#review h2")
    assert chosen.items() <= app.query.items()
    drop(app, "other.txt", "a b\nb c\na c\n")
    app.page.wait_for_selector("#review h2:has-text('other.txt: 3 nodes')")
    assert "seeds" not in app.settled().query
    drop(app, "unread.csv", "from,to,weight\np,q,1\nq,r,-1\n")
    app.page.wait_for_selector("#review h2:has-text('How should unread.csv be read?')")
    drop(app, "teams.csv", "id,group\np,x\nq,x\nr,y\n")
    app.page.wait_for_selector("#review h2:has-text('teams.csv shares nodes with unread.csv')")
    drop(app, "table.csv", SWEEP_TABLE.read_text())
    app.page.wait_for_selector("[data-panel=phase] canvas")


def test_a_bad_file_names_its_line_and_the_graph_stays(app):
    before = app.open("rank=6").judged().headline
    app.upload("bad.csv", b"source,target,weight\na,b,1\nb,c,-2\n")
    said = app.page.inner_text("#review .fault")
    assert "line 3" in said
    assert "negative" in said
    assert app.judged().headline == before
    assert app.press("ArrowRight").headline.startswith("Rank 7")


def test_names_stay_text_in_plots_tables_and_downloads(app):
    app.open().upload("<i>.csv", MARKUP).click("Close").type("rank", "2")
    assert app.tip("vector", 0, app.values("vector")[0]).startswith("<b>hub</b>")
    assert "<img src=x" in app.page.wait_for_selector("[data-panel=top] table").inner_text()
    assert app.page.locator("main b, main img").count() == 0
    rows = csv.DictReader(io.StringIO(app.download("This vector (CSV)").decode("utf-8-sig")))
    assert {row["label"] for row in rows} >= {"<b>hub</b>", "'=1+1"}


def test_files_dropped_together_find_their_roles_and_are_asked_for_after_a_restart(visit):
    files = ("people.csv", "id,group\na,x\nb,x\nc,y\nd,y\n", "flows.csv", FLOWS.decode())
    with running_server() as server:
        drop(app := visit(server.address).open(), *files)
        app.page.wait_for_selector("#review h2:has-text('flows.csv: 4 nodes, 3 edges, 2 groups')")
        link = app.settled().click("Close").type("rank", "2").query
    app.page.keyboard.press("Tab")
    app.page.evaluate("eigenlens.actions.previousRank()")
    app.page.wait_for_selector("#banner:has-text('does not answer')")
    with running_server(port=int(server.address.rstrip("/").rsplit(":", 1)[1])):
        app.page.wait_for_selector("#banner:has-text('upload them again')")
        missing = app.page.locator("#review li").all_inner_texts()
        assert missing == ["flows.csv, the graph's file", "people.csv, the node table"]
        app.upload("flows.csv", FLOWS, "Choose them…")
        app.page.wait_for_selector("#review h2:has-text('needs 1 file')")
        drop(app, *files[:2])
        app.page.wait_for_selector("#banner", state="hidden")
        assert app.query == link | {"rank": "1"} and not app.page.inner_text("#review")
        app.context.close()
    app.faults[:] = [fault for fault in app.faults if "net::ERR_" not in fault]


def test_a_file_named_on_the_command_line_opens(visit, tmp_path):
    (tmp_path / "flows.csv").write_bytes(FLOWS)
    with running_server(str(tmp_path / "flows.csv")) as server:
        app = visit(server.address).open()
        assert len(app.values("vector")) == 4
        assert tmp_path.name not in app.page.content() + app.page.url
        app.context.close()
