"""The known classes that a place may be named after: groups, attributes, and two U.S. regions."""

from collections.abc import Iterator

import numpy as np

from ..graph import Graph, Partition
from ..phrasing import class_phrase
from ..readers.readings.node_table import UNKNOWN
from ..sources.senate import PARTIES

NEW_ENGLAND = {
    "Connecticut": "CT", "Maine": "ME", "Massachusetts": "MA", "New Hampshire": "NH",
    "Rhode Island": "RI", "Vermont": "VT",
}  # fmt: skip
# The eleven states of the Confederacy, which is what studies of Congress call the South.
SOUTH = {
    "Alabama": "AL", "Arkansas": "AR", "Florida": "FL", "Georgia": "GA", "Louisiana": "LA",
    "Mississippi": "MS", "North Carolina": "NC", "South Carolina": "SC", "Tennessee": "TN",
    "Texas": "TX", "Virginia": "VA",
}  # fmt: skip
SHORT_NAME = 7  # Voteview's fixed-width files keep only this many letters of a state's name.
PARTISANS = ("Democrat", "Republican", "Whig", "Federalist", "Jacksonian", "Unionist", "Populist")


def known_classes(graph: Graph) -> Iterator[Partition]:
    """Partitions whose names read well in a sentence. An empty name stands for no class."""
    given = {**graph.attributes, **({graph.group_noun: graph.partition} if graph.partition else {})}
    states = parties = None
    has_parties = any(noun.casefold().startswith("party") for noun in given)
    for noun, partition in reversed(given.items()):
        if graph.layers is not None and partition.names[:1] == graph.layers.names[:1]:
            continue
        is_state = noun.casefold().startswith("state")
        if noun.casefold().startswith("party"):
            partition = parties = _renamed(partition, [_party(noun, n) for n in partition.names])
        else:
            states, noun = (partition, "state") if is_state else (states, noun)
            names = [
                class_phrase(noun, n) if n not in ("", UNKNOWN) else "" for n in partition.names
            ]
            partition = _renamed(partition, names)
        if not (is_state and has_parties):  # A faction is not named after its members' states.
            yield partition
    if states is not None and parties is None:
        yield Partition(("", "New England"), _is_in(states, NEW_ENGLAND).astype(int))
    if states is not None and parties is not None and "Democrats" in parties.names:
        democrats = parties.codes == parties.names.index("Democrats")
        wings = len(parties.names) + _is_in(states, SOUTH)
        names = [*parties.names, "Northern Democrats", "Southern Democrats"]
        yield Partition(tuple(names), np.where(democrats, wings, parties.codes))


def _renamed(partition: Partition, names: list[str]) -> Partition:
    return Partition(tuple(names), partition.codes)


def _party(noun: str, name: str) -> str:
    if noun == "party_code" and name.isdecimal():  # These are Voteview's numbers for parties.
        name = PARTIES.get(int(name), name)
    if name in ("", UNKNOWN):
        return ""
    return f"{name}s" if name.endswith(PARTISANS) else class_phrase(noun, name)


def _is_in(states: Partition, region: dict[str, str]) -> np.ndarray:
    spellings = {*region, *region.values(), *(name[:SHORT_NAME] for name in region)}
    known = {name.casefold() for name in spellings}
    return np.array([name.casefold() in known for name in states.names])[states.codes]
