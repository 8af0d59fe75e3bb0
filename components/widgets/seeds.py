"""Choosing seeds, by search and by click."""

from typing import Any

import numpy as np
from dash import html

from ...core.findings import group_phrase, node_phrase
from ...core.graph import Graph
from ...core.phrasing import own_name, shared_group
from ..lens import Lens
from ..results.seed_nodes import chosen_seeds, seeds_of
from ..state import WITHIN_A_SEARCH, Page, Patch, seed_ids, seeds_text
from .controls import control, section
from .markup import attrs, patch_button
from .node_search import Match, matches

MOST_MATCHES = 8


def seed_section() -> html.Details:
    lists = [html.Div(id="matches", className="matches"), html.Div(id="seeds", className="chips")]
    return section("Seeds", [control(Page, "search"), *lists])


def toggled(lens: Lens, node: int) -> Patch:
    """The change that makes a node a seed or, if it is one, no longer a seed."""
    chosen = chosen_seeds(lens)
    seeds = [seed for seed in chosen if seed != node] if node in chosen else [*chosen, node]
    text = seeds_text(lens.graph.ids[seed] for seed in seeds)
    return {"seeds": text or None, "search": None, **dict.fromkeys(WITHIN_A_SEARCH)}


def _offered(lens: Lens, node: int, **marks: Any) -> Any:
    """The button for a match of the search. A node that is a seed already stays one."""
    name = described(lens.graph, node)
    if node in chosen_seeds(lens):
        return patch_button(f"{name} (a seed)", {"search": None}, **marks)
    return patch_button(name, toggled(lens, node), **marks)


def described(graph: Graph, node: int, with_group: bool = True) -> str:
    """A node's name, with whatever else is known of it that the name does not say."""
    name = node_phrase(graph, node) if graph.counties else own_name(graph, node)
    known = [(kind, each.names[each.codes[node]]) for kind, each in graph.attributes.items()]
    facts = [text if text[:1].isalpha() else f"{kind} {text}" for kind, text in known[:4] if text]
    if with_group and graph.groups is not None and not graph.counties:
        facts.insert(0, group_phrase(graph, graph.groups[node]).removeprefix("the "))
    return ", ".join([name, *(fact for fact in facts if fact not in name and fact != "none")])


def seed_buttons(lens: Lens, nodes: np.ndarray) -> tuple[html.P | None, list[Any]]:
    """For a table of nodes: the group that they all share, said once, and a button for each."""
    group = shared_group(lens.graph, nodes) if len(nodes) > 1 else None
    buttons = [
        patch_button(
            described(lens.graph, node, not group),
            toggled(lens, node),
            title="Remove this seed" if node in chosen_seeds(lens) else "Seed this node",
        )
        for node in nodes
    ]
    return html.P(f"All listed are in {group}", className="hint") if group else None, buttons


def matching(lens: Lens, text: str, groups: bool = False) -> list[Match]:
    return lens.kept(matches, lens.graph, text, MOST_MATCHES + 1, groups)


def seed_regions(lens: Lens) -> dict[str, Any]:
    graph, chosen = lens.graph, chosen_seeds(lens)
    named = matching(lens, lens.page.search)
    found = [node for match in named for node in match.nodes]
    if len(found) > MOST_MATCHES and len(named) > 1:  # list each match once, not each layer's copy
        found = [match.nodes[0] for match in named]
    # If the text has only one match, Enter in the search box presses its first button.
    sole = attrs(data_answers=lens.page.search if len(named) == 1 else None)
    listed: list[Any] = [_offered(lens, node, **sole) for node in found[:MOST_MATCHES]]
    if sum(len(match.nodes) for match in named) > len(listed):
        listed.append(html.P("More match; add a word.", className="hint"))
    elif lens.page.search.strip() and not found:
        listed.append(html.P("No node matches.", className="hint"))
    chips: list[Any] = [
        patch_button(name, toggled(lens, node), title=name, **attrs(aria_label=f"Remove {name}"))
        for node in chosen
        for name in [node_phrase(graph, node)]
    ]
    if absent := len(seed_ids(lens.page.seeds)) - len(chosen):
        chips.append(html.P(f"This graph lacks {absent} of the seeds.", className="hint"))
    if not chosen:
        example = " and ".join(node_phrase(graph, node) for node in seeds_of(lens))
        chips.append(html.P(f"Example: {example}", className="hint"))
    return {"matches": listed, "seeds": chips}
