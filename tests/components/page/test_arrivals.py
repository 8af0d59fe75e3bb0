"""Files that are dropped on the page find their roles, whatever their order and names."""

import re
from html import unescape
from itertools import permutations

import pytest

from eigenlens.components.page.arrivals import ways_to_open
from eigenlens.components.page.frames import frame
from eigenlens.components.page.upload_card import reviewed
from eigenlens.components.state import packed, patched, unpacked
from eigenlens.components.storage import Storage
from eigenlens.components.storage.uploads import FILE_ROLES, Upload
from eigenlens.components.views.view import Pace
from eigenlens.components.widgets.markup import markup

STORAGE = Storage()
PATH = "a,b\nb,c\nc,d\n"  # no node starts two edges, so this could be a node table too
TEAMS = "id,group\na,x\nb,x\nc,y\nd,y\n"
VOTES = "voter,item,vote\n" + "".join(
    f"{voter},r{item},{'yes' if (item + at) % 3 else 'no'}\n"
    for at, voter in enumerate("abcd")
    for item in range(4)
)
TITLES = "item,title\n" + "".join(f"r{item},Motion {item}\n" for item in range(4))


def dropped(*contents, onto=None):
    """The tokens, the query once they have been dropped, and the buttons that the card offers."""
    tokens = [STORAGE.uploads.store(each.encode(), f"{len(each)}.csv") for each in contents]
    listed = [*tokens, unpacked(onto["review"])["file"]] if onto else tokens
    review = packed(dict(zip(FILE_ROLES, listed, strict=False), dropped=len(tokens)))
    query = (onto or {}) | {"review": review}
    patch, card = reviewed(query, STORAGE)
    buttons = re.findall("<button[^>]*>([^<]+)<", markup(card))
    return tokens, patched(query, patch), buttons


@pytest.mark.parametrize(
    "files",
    [
        {"file": PATH, "nodes": TEAMS},
        {"file": PATH, "nodes": "a,x\nb,x\nc,y\nd,y\n"},
        {"file": "0,1,0\n1,0,1\n0,1,0\n", "nodes": "label\nAnn\nBo\nCy\n"},
        {"file": "from,to,weight\na,b,1\nb,c,-1\nc,d,2\n", "nodes": TEAMS},  # needs a choice
        {"file": VOTES, "items": TITLES},
        {"file": VOTES, "nodes": TEAMS, "items": TITLES},
    ],
)
def test_files_that_come_together_find_their_roles_in_any_order(files):
    for roles in permutations(files):
        tokens, query, _ = dropped(*map(files.get, roles))
        expected = dict(zip(roles, tokens, strict=True), source="upload")
        assert unpacked(query["review"]) == expected


@pytest.mark.parametrize(
    "pair", [(PATH, "p,q\nq,r\n"), ("a,b\nb,c\nc,a\n", "id,x,y\na,0.5,1\nb,1.5,2\nc,2.5,0\n")]
)
def test_nothing_is_opened_if_neither_file_or_both_could_be_the_table(pair):
    _, query, buttons = dropped(*pair)
    assert "source" not in query and sum("as its node table" in each for each in buttons) == 2


def test_a_graph_that_follows_its_node_table_is_offered_that_table():
    assert "The graph, with 25.csv as its node table" in dropped(PATH, onto=dropped(TEAMS)[1])[2]
    offers = dropped(TEAMS, onto=dropped(PATH)[1])[2]
    assert offers == ["Close", "The node table of the open graph", "A graph of its own"]


def test_a_link_names_each_of_its_missing_files():
    def said(query):
        made = frame(query, {Pace.LIVE}, Storage())
        listed = re.findall("<li>(.*?)<", unescape(made["regions"]["review"]))
        return listed, made["error"]["message"]

    link = dropped(TEAMS, PATH)[1]
    listed, message = said(link)
    assert listed == ["12.csv, the graph's file", "25.csv, the node table"]
    assert "the graph's file or the node table" in message
    pinned = dropped("p,q\nq,r\n")[1]
    assert "8.csv, the graph's file in the pinned view" in said(link | {"pin": packed(pinned)})[0]
    assert said(patched(link, {"names": None}))[0] == ["the graph's file", "the node table"]


def test_a_dropped_node_table_keeps_the_way_in_which_the_graph_was_read():
    graph, table = (STORAGE.uploads.store(each.encode(), "t.csv") for each in (PATH, TEAMS))
    query = {"source": "upload", "file": graph, "header": "no"}
    _, ways = ways_to_open({"file": table, "dropped": "1"}, query, STORAGE)
    assert ways["The node table of the open graph"] == Upload(file=graph, nodes=table, header="no")
