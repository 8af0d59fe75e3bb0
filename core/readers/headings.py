"""What people and programs call their columns."""

import re
from collections.abc import Sequence

from .table import key

# Each list is in order of preference, and is spelled as `table.key` spells a heading.
RATINGS = ("rating", "ratings", "stars")
WEIGHTS = (
    "weight", "weights", "edgeweight", "wt", "w", "value", "count", "counts", "freq", "frequency",
    "flow", "flows", "strength", "similarity", "score", "n", *RATINGS,
)  # fmt: skip
LAYERS = (
    "layer", "layerid", "slice", "time", "t", "period", "year", "wave", "snapshot", "season",
    "quarter", "month", "week", "day", "date", "timestamp",
)  # fmt: skip
IDS = ("id", "nodeid", "node", "vertex", "fips", "geoid", "code", "key", "sample", "sampleid")
LABELS = ("label", "name", "names", "title", "bioname")
GROUPS = (
    "group", "groups", "community", "cluster", "class", "module", "modularityclass", "partition",
    "block", "category", "club", "gt", "species", "department", "type", "target", "leiden",
    "louvain",
)  # fmt: skip
# A column with one of these names may hold exact times, which are too many for a layer each.
CLOCKS = ("time", "t", "date", "timestamp", "datetime")
PERIODS = ("layer", "congress", "session", "term", "parliament", "legislature", "period", "year")
VOTERS = ("icpsr", "voter", "member", "legislator", "senator", "mp", "justice", "judge", "country")
ITEMS = (
    "rollnumber", "rcid", "rollcall", "division", "voteid", "item", "bill", "resolution", "motion",
    "case",
)  # fmt: skip
VOTES = ("castcode", "vote", "cast", "position", "voteposition", "choice")
CHAMBERS = ("chamber", "house", "body", "assembly", "committee", "camara", "chambre", "kammer")
# These describe voters. Where the votes are digits, such a column could pass for a roll call.
TRAITS = (
    "party", "group", "class", "state", "region", "district", "gender", "sex", "democrat",
    "republican", "chamber",
)  # fmt: skip
BALLOTS = {"voter_column": VOTERS, "item_column": ITEMS, "layer_column": PERIODS}
YEAS = {
    "yea",
    "yes",
    "y",
    "aye",
    "for",
    "in favour",
    "in favor",
    "pour",
    "oui",
    "ja",
    "sim",
    "sí",
    "tellaye",
}
NAYS = {"nay", "no", "n", "noe", "against", "contre", "non", "nein", "não", "tellno"}
ABSTENTIONS = {"abstain", "abstained", "abstaining", "abstention", "enthaltung"}
ABSENCES = {"absent", "not voting", "did not vote", "present", "excused", "a"}
XS = ("x", "lon", "lng", "long", "longitude")
YS = ("y", "lat", "latitude")
# These name coordinates that were computed from the data, which are not drawn as a map.
LAYOUTS = ("umap", "xumap", "tsne", "xtsne", "pca", "xpca", "pc")
LAYOUT_XS, LAYOUT_YS = (
    tuple(name + axis for name in LAYOUTS for axis in axes) for axes in ("1x", "2y")
)
# Columns that programs add to an edge list. They are never weights, and go unused without a note.
BOOKKEEPING = ("id", "edgeid", "key", "index", "label", "type", "unnamed0", "timeset", "timestamp")
ENDS = (
    ("source", "target"), ("from", "to"), ("src", "dst"), ("src", "tgt"), ("src", "dest"),
    ("src", "trg"), ("source", "destination"), ("source", "dest"), ("source", "sink"),
    ("origin", "destination"), ("origin", "dest"), ("orig", "dest"), ("sender", "receiver"),
    ("sender", "recipient"), ("ego", "alter"), ("parent", "child"), ("citing", "cited"),
    ("tail", "head"), ("start", "end"), ("row", "col"), ("row", "column"),
    ("node1", "node2"), ("nodea", "nodeb"), ("vertex1", "vertex2"), ("id1", "id2"),
    ("endnodes1", "endnodes2"), ("u", "v"), ("i", "j"),
)  # fmt: skip
# A heading such as "friend" or "cited_by", or a very short one, suggests that its column names
# nodes of the same kind as the other column does.
RELATIVE = re.compile("^.?.?$|friend|follow|neighbo|partner|contact|other|^ref|cit[ei]|^to|^from")
_AFFIX = r"(?:node|vertex|id|name|label|fips|county|code|index){0,2}"
_END = re.compile(f"{_AFFIX}({'|'.join(name for pair in ENDS for name in pair)}){_AFFIX}")


def end_columns(names: Sequence[str]) -> tuple[int, int] | None:
    """The two columns whose names mark them as an edge's source and target, if there are any."""
    keys = [key(name[:80]) for name in names[:200]]
    for words in (keys, [found[1] if (found := _END.fullmatch(k)) else "" for k in keys]):
        for source, target in ENDS:
            if source in words and target in words:
                return words.index(source), words.index(target)
    return None


def names_both_ends(names: Sequence[str], at_start: bool = False) -> bool:
    """Whether these cells name an edge's two ends so clearly that they must be a header.

    Single letters such as u and v do not count, since they could be nodes. With `at_start`, the two
    names must come first.
    """
    ends = end_columns(names)
    return ends is not None and len(names[ends[0]]) > 1 and (not at_start or ends == (0, 1))


def same_names(columns: Sequence[str], rows: Sequence[str]) -> bool:
    """Whether both list the same nodes, allowing for how R rewrites the names of columns."""
    return set(columns) == set(rows) or (
        len(columns) == len(rows)
        and all(
            key(column) in (key(row), f"x{key(row)}", f"v{row}")
            for column, row in zip(columns, rows, strict=True)
        )
    )
