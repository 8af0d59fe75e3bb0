import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from eigenlens.components.stage.tours import Tour, built_in_tours, read_tour, scene_of
from eigenlens.core import InputError

# Every later release must open this file as it stands.
VERSION_1 = b"""{"format": "eigenlens-tour", "version": 1, "title": "Talk", "scenes": [
 {"title": "First", "settings": {"source": "senate", "first": 100, "eps": "0.3", "flip": true},
  "panels": ["ipr", "vector"], "caption": "Rank {rank}"}]}"""


def test_a_version_1_tour_opens_whole_however_an_editor_saved_it():
    expected = {"source": "senate", "first": "100", "eps": "0.3", "flip": "1", "present": "1"}
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        tour = read_tour(VERSION_1.decode().replace("\n", "\r\n").encode(encoding))
        assert tour.queries() == [expected | {"panels": "ipr,vector", "caption": "Rank {rank}"}]


def test_tours_round_trip():
    for tour in built_in_tours().values():
        assert read_tour(tour.model_dump_json().encode()) == tour


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (b"}]}", b"}]", "JSON is broken"),
        (b"eigenlens-tour", b"other", "not a tour"),
        (b'"version": 1', b'"version": 3', "version 3"),
        (b'"ipr"', b'"pir"', "Scene 1: There is no panel 'pir'"),
        (b'"first"', b'"frist"', "Scene 1: senate has no setting 'frist'"),
        (b"100", b"900", "Scene 1: First Congress should be"),
        (b'"senate"', b'"/etc/passwd"', "no data set"),
        (b'"caption"', b'"captoin"', "scene 1, captoin"),
        (b'"Talk"', b'"' + b"x" * 2**20 + b'"', "limit"),
        (b'"Talk"', b"[" + b"[]," * 2**19 + b"[]]", "limit"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_tour_names_its_fault(old, new, said):
    with pytest.raises(InputError, match=said):
        read_tour(VERSION_1.replace(old, new))


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=5)
    | st.just("\ud800"),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=5,
)


@settings(max_examples=300)
@given(
    key=st.sampled_from(
        [
            "version",
            "title",
            "scenes",
            "settings",
            "panels",
            "caption",
            "eps",
            "pin",
            "source",
            "files",
        ]
    ),
    value=JSON,
    cut=st.none() | st.integers(0, 200),
)
def test_any_file_gives_a_tour_or_a_message(key, value, cut):
    content = json.loads(VERSION_1)
    scene, content["files"] = content["scenes"][0], {}
    (content if key in content else scene if key in scene else scene["settings"])[key] = value
    try:
        tour = read_tour(json.dumps(content).encode()[:cut])
    except InputError as refused:
        assert str(refused)
    else:
        assert read_tour(tour.model_dump_json().encode()).queries() == tour.queries()


def test_a_scene_of_a_diagram_runs_its_sweep_unless_it_shows_a_table():
    query = {"view": "sweep", "panels": "phase", "ran": "x"}
    assert scene_of(query).settings == {"view": "sweep", "run": "1"}
    assert scene_of(query | {"results": "token"}).settings == {"view": "sweep", "results": "token"}


def test_a_scene_s_pinned_view_drops_what_a_tour_would_refuse():
    pin = "source=karate&k=4&names=12ab%3Dmine.txt&utm_source=mail"
    scene = scene_of({"source": "karate", "panels": "matched", "pin": pin})
    tour = read_tour(Tour(scenes=[scene]).model_dump_json().encode())
    assert tour.scenes[0].settings == {"source": "karate", "pin": "source=karate&k=4"}
