import numpy as np
import pytest

import eigenlens as el


@pytest.fixture(scope="module")
def result():
    return el.spectrum(el.load("twolevel", size=40), k=9, eps=0.1)


def test_a_spectrum_s_frame_has_numbers_and_truth_values():
    frame = el.spectrum(el.load(1 - np.eye(4))).to_frame()
    assert frame["eigenvalue"].tolist() == pytest.approx([1, *[-1 / 3] * 3])
    assert frame[frame["repeated"]]["rank"].tolist() == [1, 2, 3]
    frame.loc[0, "eigenvalue"] = 2  # the frame is the caller's own


def test_findings_are_a_list_with_a_frame_even_when_empty(result):
    found, none = el.findings(result, [5, 8]), el.findings(result, [0])
    assert found.to_frame()[["rank", "verdict"]].values.tolist() == [[5, "real"], [8, "real"]]
    assert f"rank 5: real, {found[0].cause}; on bead" in repr(found)
    assert none == [] and list(none.to_frame()) == list(found.to_frame())


def test_a_community_s_frame_names_its_members():
    cliques = np.kron(np.eye(3), 1 - np.eye(8)) + np.eye(24, k=8) + np.eye(24, k=-8)
    graph = el.Graph.from_matrix(cliques, labels=[f"n{node}" for node in range(24)])
    community = el.find_community(graph, [8, 9])
    frame = community.to_frame()
    assert set(frame["label"]) == {f"n{node}" for node in range(8, 16)}
    assert frame["score"].is_monotonic_decreasing
    assert repr(community) == "<Community of 8 around n8; n9>"


def test_modes_and_comparisons_have_a_row_for_each_vector(result):
    modes = el.unmix(result, range(5, 10)).to_frame()
    assert sorted(modes["place"]) == [f"bead {number}" for number in range(1, 6)]
    same = el.compare(result, result).to_frame()
    assert same["matched_rank"].tolist() == list(range(10))
    assert same["matched_ipr"].tolist() == pytest.approx(result.ipr)
