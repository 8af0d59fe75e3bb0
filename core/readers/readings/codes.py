"""What each value in a table of votes means: a yea, a nay, an abstention or no vote."""

from collections.abc import Mapping, Sequence

import numpy as np

from ...origins import ABSTAINED, NAY, YEA
from ..formats.roll_calls import CAST_CODES
from ..headings import ABSTENTIONS, NAYS, YEAS
from ..numerals import MISSING, VOTE_WORDS, spelled_vote
from ..options import NONE, SIDES, Code, Decisions, Options, as_list, listed
from ..table import Table

KNOWN = VOTE_WORDS | {"true", "false"}
VOTE_OF_SIDE = dict(zip(SIDES, (YEA, NAY, ABSTAINED), strict=True))
# Codings in digits that are offered, where they fit.
NUMBERED: tuple[Options, ...] = (
    {"yea": "1", "nay": "2"},
    {"yea": "1", "nay": "3"},
    {"yea": "1", "nay": "3", "abstain": "2"},
    {"yea": "1", "nay": "2", "abstain": "3"},
    CAST_CODES,
    {"yea": "1", "nay": "0"},
    {"yea": "1", "nay": "0", "abstain": "0.5"},
)
USUALLY_ABSENT = {"0", "9", "-9"}
MOST_LISTED = 30  # codes, on the card


def given_codes(decisions: Decisions) -> dict[str, set[str]]:
    """For each side that the user gave values for, those values."""
    given = {side: getattr(decisions.given, side) for side in SIDES}
    return {
        side: {*map(spelled_vote, listed(text))} - {NONE}
        for side, text in given.items()
        if text not in ("auto", "")
    }


def cast_votes(table: Table, columns: Sequence[int], decisions: Decisions) -> np.ndarray:
    """The columns as an array of votes.

    A value of unknown meaning raises a doubt, unless the user gave both yea and nay. Then it is no
    vote.
    """
    cells = table.cells[:, columns]
    counts = np.bincount(cells.ravel())
    used = np.flatnonzero(counts)
    spelled = [spelled_vote(text) for text in table.texts[used]]
    count_of: dict[str, int] = {}
    for word, count in zip(spelled, counts[used].tolist(), strict=True):
        count_of[word] = count_of.get(word, 0) + count
    given = given_codes(decisions)
    missing = MISSING.difference(*given.values())
    count_of = {word: count_of[word] for word in sorted(count_of.keys() - missing)}
    side_of = _sides(count_of, given, decisions)
    commonest = sorted(sorted(count_of, key=lambda word: -count_of[word])[:MOST_LISTED])
    settled = "yea" in given and "nay" in given
    absent = KNOWN | ({"0"} if "-1" in count_of else set())
    unknown = set() if settled else count_of.keys() - side_of.keys() - absent
    decisions.codes = [
        Code(word, count_of[word], None if word in unknown else side_of.get(word, NONE))
        for word in commonest
    ]
    words = {side: [word for word in count_of if side_of.get(word) == side] for side in SIDES}
    for side in SIDES:
        decisions.settle(side, decisions.offer(side, commonest) or as_list(words[side]) or NONE)
    if unknown:
        row, column = np.argwhere(np.isin(cells, used[[word in unknown for word in spelled]]))[0]
        vote = table.texts[cells[row, column]]
        doubt = f"{table.place(row)} has the vote {vote!r:.40}, so both yea and nay must be set"
        raise decisions.ask("yea", doubt, _codings(count_of, words))
    for side in ("yea", "nay"):
        if not words[side]:
            raise decisions.refuse(side, "the votes need values for yea, and others for nay")
    titles = {"yea": "Yea", "nay": "Nay", "abstain": "Abstention", NONE: "No vote"}
    words[NONE] = [word for word in count_of if word not in side_of]
    said = (
        f"{titles[side]}: {', '.join(f'{word:.20}' for word in own[:9])}."
        for side, own in words.items()
        if own
    )
    decisions.notes.append(" ".join(said))
    vote_of = np.zeros(len(table.texts), np.int8)
    vote_of[used] = [VOTE_OF_SIDE.get(side_of.get(word, NONE), 0) for word in spelled]
    return vote_of[cells]


def _sides(
    count_of: Mapping[str, int], given: Mapping[str, set[str]], decisions: Decisions
) -> dict[str, str]:
    """The side of each value that has one. A side that the user left out has its usual words."""
    against = "-1" if "-1" in count_of else "0" if "1" in count_of or "yea" in given else "false"
    usual = {"yea": {*YEAS, "1", "true"}, "nay": {*NAYS, "false", against}, "abstain": ABSTENTIONS}
    side_of: dict[str, str] = {}
    for side, own in given.items():
        if twice := own & side_of.keys():
            raise decisions.ask(side, f"the value {min(twice)!r:.40} has two meanings", [])
        side_of |= dict.fromkeys(own, side)
    return {word: side for side in SIDES if side not in given for word in usual[side]} | side_of


def _codings(count_of: Mapping[str, int], words: Mapping[str, list[str]]) -> list[Options]:
    """The codings to offer: those that give a side to over two thirds of the votes cast."""
    cast = {word: count for word, count in count_of.items() if word not in USUALLY_ABSENT}

    def fits(coding: Options) -> bool:
        sides = [{*listed(text)} & count_of.keys() for text in coding.values()]
        return all(sides) and 3 * sum(cast.get(w, 0) for own in sides for w in own) > 2 * total

    total = sum(cast.values())
    usual = {side: as_list(words[side]) for side in ("yea", "nay")}
    if "0" in words["nay"]:
        return [usual] * ("0.5" in cast) + [*filter(fits, NUMBERED)] or [usual]
    if codings := [*filter(fits, (usual, *NUMBERED))]:
        return codings
    # In an unknown language the two commonest values are likely the two sides.
    rising = [as_list([word]) for word in sorted(cast, key=cast.__getitem__)]
    first, second, *_ = *rising[::-1], "", ""
    return [*filter(fits, ({"yea": first, "nay": second}, {"yea": second, "nay": first}))]
