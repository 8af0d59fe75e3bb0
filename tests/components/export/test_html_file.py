import base64
import gzip
import json
import re
import struct
from dataclasses import replace

import numpy as np
import pytest

from eigenlens.components.export import html_file, sharing
from eigenlens.components.export.scene_frames import SceneFrames
from eigenlens.components.results.judgement import judge
from eigenlens.components.stage.tours import Scene, Tour
from eigenlens.components.storage import Storage
from eigenlens.components.views import lens_for
from eigenlens.core import InputError

SMALL = {"count": "3", "size": "16", "k": "4"}


class Exported:
    """Reads a file as its script does."""

    def __init__(self, content):
        self.pack = json.loads(re.search(rb'id="pack">(.*?)</script>', content)[1])
        self.scenes = self.pack["scenes"]

    def value(self, reference):
        name, position = reference["$"]
        chunk = gzip.decompress(base64.b64decode(self.pack["chunks"][name]))
        return json.loads(chunk[4 : 4 + struct.unpack("<I", chunk[:4])[0]])[position]

    def array(self, reference):
        name, (start, size) = reference["$"][0], self.value(reference)["span"]
        chunk = gzip.decompress(base64.b64decode(self.pack["chunks"][name]))
        return np.frombuffer(chunk[4 + struct.unpack("<I", chunk[:4])[0] :][start:][:size], "<f4")

    def vectors(self, rank):
        """The entries that the panel of the vector draws at each stop, from the lowest up."""
        frames = {
            int(at): self.value(frame["panels"]["vector"])["figure"]["data"]
            for part in self.scenes[0]["ranks"][str(rank)]
            for at, frame in self.value(part).items()
        }
        dots = [
            [t for t in map(self.value, frames[at]) if "customdata" in t] for at in sorted(frames)
        ]
        return np.array([np.concatenate([self.array(t["y"]) for t in each]) for each in dots])

    def whole(self, value):
        """With every reference followed, which fails if a chunk is missing."""
        if isinstance(value, dict):
            if "$" in value:
                return self.whole(self.value(value))
            return {key: self.whole(each) for key, each in value.items()}
        return list(map(self.whole, value)) if isinstance(value, list) else value

    def frames(self, rank, scene=0):
        """By their couplings."""
        parts, ladder = self.scenes[scene]["ranks"][str(rank)], self.scenes[scene]["ladder"]
        frames = {int(at): frame for part in parts for at, frame in self.value(part).items()}
        return {eps: self.whole(frames[at]) for at, eps in enumerate(ladder)}


def tour_of(*scenes):
    return Tour(scenes=tuple(Scene(settings=SMALL | own, panels=panels) for own, panels in scenes))


@pytest.fixture(autouse=True)
def one_core(monkeypatch):
    monkeypatch.setattr(sharing, "idle_cores", lambda: 0)


def test_a_file_is_the_same_whichever_couplings_were_visited():
    tour, visited = tour_of(({"rank": "3"}, ("ipr", "findings"))), Storage()
    judge(lens_for(SMALL | {"eps": "0.1"}, visited))
    files = [Exported(html_file.tour_file(tour, storage)) for storage in (visited, Storage())]
    said = [
        {eps: (frame["texts"], frame["panels"]["findings"]) for eps, frame in f.frames(3).items()}
        for f in files
    ]
    assert said[0] == said[1]
    assert [eps for eps, each in said[0].items() if "Not tested" not in str(each)] == [1]


def test_a_vector_keeps_its_sign_along_the_slider_and_only_the_scene_s_own_is_flipped():
    plain, flipped = (
        Exported(html_file.tour_file(tour_of((own, ("vector",))), Storage()))
        for own in ({"rank": "3"}, {"rank": "3", "flip": "1"})
    )
    for rank in range(5):
        vectors = flipped.vectors(rank)
        assert vectors.shape == (17, 48)
        assert np.einsum("ij,ij->i", vectors[1:], vectors[:-1]).min() > 0
        assert vectors == pytest.approx(plain.vectors(rank) * (-1 if rank == 3 else 1))


def test_an_explanation_stays_while_the_coupling_is_raised():
    tour = tour_of(({"view": "explain", "rank": "3", "eps": "0.3"}, ("levels", "why")))
    frames = Exported(html_file.tour_file(tour, Storage())).frames(3)
    assert max(frames) == 10
    assert all("<dl" in frame["panels"]["why"]["html"] for frame in frames.values())


def test_a_scene_of_the_models_has_their_fit():
    tour = tour_of(({"view": "explain", "rank": "3"}, ("methods",)))
    (frame,) = Exported(html_file.tour_file(tour, Storage())).frames(3).values()
    assert "Open the fitted model" in frame["panels"]["methods"]["html"]


def test_the_outermost_ranks_make_room_and_the_rest_stay_whole(monkeypatch):
    tour = tour_of(*[({"rank": "2", "seed": str(seed)}, ("csl",)) for seed in (1, 2)])
    full = Exported(html_file.tour_file(tour, Storage()))
    size = sum(len(base64.b64decode(chunk)) for chunk in full.pack["chunks"].values())
    monkeypatch.setattr(html_file, "FRAME_BYTES", 0.7 * size)
    cut = Exported(html_file.tour_file(tour, Storage()))
    assert sum(len(base64.b64decode(chunk)) for chunk in cut.pack["chunks"].values()) < 0.71 * size
    for number, scene in enumerate(cut.scenes):
        assert list(scene["ranks"]) in (["2", "1"], ["2", "1", "3"])
        for rank in scene["ranks"]:
            assert cut.frames(rank, number) == full.frames(rank, number)


def test_a_rank_that_one_side_had_no_room_for_is_left_out(monkeypatch):
    run = SceneFrames.run

    def cut_short_below(frames, given):
        return run(frames, replace(given, selections=given.selections[: 2 + (given.stops[0] > 1)]))

    monkeypatch.setattr(SceneFrames, "run", cut_short_below)
    file = Exported(html_file.tour_file(tour_of(({"rank": "2"}, ("csl",))), Storage()))
    assert list(file.scenes[0]["ranks"]) == ["2", "1"]


def test_a_bad_scene_is_named_and_a_doubtful_one_is_warned_of():
    said, doubtful = [], ({"view": "communities", "source": "karate"}, ("signs",))
    html_file.tour_file(tour_of(({"k": "1"}, ("spy",)), doubtful), Storage(), said.append)
    assert said == ["Scene 2: “Negative weights” does not apply here."]
    with pytest.raises(InputError, match=r"^Scene 2: "):
        html_file.tour_file(tour_of(({"k": "1"}, ("spy",)), ({"unmix": "x"}, ())), Storage())
