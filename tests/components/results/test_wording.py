import pytest

from eigenlens.components.lens import Lens
from eigenlens.components.results.wording import settings_line, told_apart
from eigenlens.components.storage import Storage

STORAGE = Storage()
EDGES = b"source,target,weight\na,b,1\nb,c,2\nc,a,3\nc,d,1\n"
FILE = {"source": "upload", "file": STORAGE.uploads.store(EDGES, "ties.csv")}
LATER_FILE = STORAGE.uploads.store(EDGES + b"d,a,1\n", "ties.csv")
NODES = STORAGE.uploads.store(b"id,age\na,1\nb,2\nc,3\nd,4\n", "ages.csv")


@pytest.mark.parametrize(
    ("a", "change", "endings"),
    [
        ({}, {"k": "12"}, ("last rank 30", "last rank 12")),
        ({}, {"near": "0.5"}, ("the first ranks", "around eigenvalue 0.5")),
        ({}, {"draws": "99"}, ("the usual draws", "up to 99 draws")),
        ({}, {"p2": "0.3"}, ("p2 = 0.2, ε = 1", "p2 = 0.3, ε = 1")),
        ({}, {"operator": "laplacian"}, ("operator = walk", "operator = laplacian")),
        (FILE, {"weight_column": "none"}, ("weight_column = auto", "weight_column = none")),
        (FILE, {"nodes": NODES}, ("nodes = none", "nodes = ages.csv")),
        (FILE, {"file": LATER_FILE}, ("ties.csv", "ties.csv (another file of the same name)")),
        (FILE, {"rank": "2"}, ("ties.csv", "ties.csv")),
    ],
)
def test_both_sides_of_a_comparison_name_what_differs(a, change, endings):
    lines = told_apart(Lens.of(a, STORAGE), Lens.of(a | change, STORAGE))
    assert all(map(str.endswith, lines, endings)), lines


def test_a_short_line_has_only_what_was_changed():
    lens = Lens.of({"size": "20", "eps": "0.5"}, STORAGE)
    assert settings_line(lens, everything=False) == "TwoLevel model: size = 20, ε = 0.5"
    assert "p1 = 0.8" in settings_line(lens) and "identical" not in settings_line(lens)
