import re

import pytest

from eigenlens.components.storage import Storage
from eigenlens.components.views import explore_details, lens_for
from eigenlens.components.widgets import seeds
from eigenlens.components.widgets.markup import markup
from eigenlens.core import InputError

STORAGE = Storage()

pytestmark = pytest.mark.usefixtures("senate", "migration")


def residents(asked, **query):
    lens = lens_for({"k": "5", "about": asked, **query}, STORAGE)
    return lens, explore_details.resident_figure(lens)["data"][0]["y"] / 100


@pytest.mark.parametrize(
    ("source", "asked", "ids"),
    [
        ("migration", "Jefferson County, CO", "08059"),
        ("migration", " jefferson  county, co", "08059"),
        ("migration", "Cook, IL", "17031"),
        ("migration", "Cook County, Illinois", "17031"),
        ("migration", "cook,illin", "17031"),
        ("migration", "Lake, IN", "18089"),
        ("migration", "MA", "25...$"),
        ("migration", "Washington", "53...$"),
        ("migration", "massach", "25...$"),
        ("senate", "GORE, Albert Arnold", "3704-"),
        ("senate", "GORE, Albert Arnold, Jr.", "14423-"),
        ("senate", "MORSE, Wayne Lyman (Republican, OR)", "96738-"),
        ("senate", "obama 110", "40502-110"),
        ("senate", "108", r"\d+-108"),
        ("senate", "2003", r"\d+-108"),
        ("twolevel", "2", "2$"),
        ("twolevel", "node 2", "2$"),
        ("twolevel", "bead 1", r"\d\d?$"),
    ],
)
def test_a_name_means_that_one(source, asked, ids):
    lens, mass = residents(asked, source=source)
    nodes = [node for node, key in enumerate(lens.graph.ids) if re.match(ids, key)]
    assert nodes and mass == pytest.approx(lens.spectrum.csl[nodes].sum(axis=0))


@pytest.mark.parametrize(
    ("source", "asked", "listed"),
    [
        ("senate", "Clinton", "GOSSETT.*ANDERSON.*CLINTON, Hillary"),
        ("migration", "Jefferson County", "AL; .*CO; .*and more"),
        ("senate", "Morse", r"Republican, OR\); .*other, OR\) / .*Democrat"),
        ("migration", "New", "New Hampshire; New Jersey"),
    ],
)
def test_an_ambiguous_name_lists_its_matches(source, asked, listed):
    with pytest.raises(InputError, match=f"Several match.*{listed}"):
        residents(asked, source=source)


def test_a_node_of_a_layered_file_is_all_its_copies_and_no_other_node():
    edges = b"source,target,layer\nAnn,Anna,1\nAnna,Bo,1\nAnn,Bo,2\nAnna,Bo,2\n"
    lens, mass = residents("ann", source="upload", file=STORAGE.uploads.store(edges, "layers.csv"))
    nodes = [lens.graph.node(key) for key in ("Ann@1", "Ann@2")]
    assert mass == pytest.approx(lens.spectrum.csl[nodes].sum(axis=0))


def test_the_search_shows_each_senator_who_matches():
    shown = markup(
        seeds.seed_regions(lens_for({"source": "senate", "search": "Clinton"}, STORAGE))["matches"]
    )
    assert all(name in shown for name in ("GOSSETT", "ANDERSON", "Hillary"))
