from itertools import pairwise

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from eigenlens.components.export.print_figures import Paper, paper_figure
from eigenlens.components.figures import marks
from eigenlens.components.lens import Lens


def room_for(ticks, log=False):
    made = marks.figure("", [], *[marks.axis("", 1, 1000, ticks=ticks, log=log)] * 2)
    return made["layout"]["meta"]["tick_room"]


@given(
    ticks=st.dictionaries(st.integers(1, 1000), st.text("ab", min_size=1, max_size=12), min_size=1),
    room=st.floats(0.001, 10),
)
def test_the_ticks_that_have_room_never_overlap(ticks, room):
    ticks = dict(sorted(ticks.items()))
    shown = [at for at, need in zip(ticks, room_for(ticks)["xaxis"], strict=True) if need <= room]
    assert shown[0] == min(ticks)
    for left, right in pairwise(shown):
        assert (right - left) * room >= marks.LETTER_WIDTH * len(ticks[left] + ticks[right]) / 2


def test_even_ticks_thin_out_evenly_and_a_log_axis_counts_in_decades():
    needs = np.array(room_for(dict.fromkeys(range(1, 10), "1"))["yaxis"])
    shown = [np.flatnonzero(needs <= room).tolist() for room in (1.2, 1, 0.5)]
    assert shown == [list(range(9)), [0, 2, 4, 6, 8], [0, 4, 8]]
    assert room_for({1: "1", 100: "100"}, log=True)["yaxis"] == [0, marks.LINE_HEIGHT / 2]


def test_a_narrow_printed_figure_keeps_every_other_tick():
    lens = Lens.of({"count": "10", "size": "10", "rank": "1"})
    wide, narrow = (paper_figure(lens, "csl", Paper(width, 300)) for width in (900, 170))
    ticks = wide["layout"]["xaxis"]["ticktext"]
    assert len(ticks) == 10 and narrow["layout"]["xaxis"]["ticktext"] == ticks[::2]
