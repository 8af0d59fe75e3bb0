"""The files that a tour's scenes show, packed into the tour and out of it again.

A scene names a file by its token, and each installation gives the same file another token.
"""

import base64
from collections.abc import Callable, Mapping
from functools import partial

from ...core import limits
from ...core.errors import InputError
from ...core.export import npz_bytes
from ...core.graph import Graph
from ...core.solving import spectrum
from ...core.sweep.results_csv import is_table
from ..lens import Lens
from ..state import Query, packed, unpacked
from ..storage import Storage
from ..storage.given import Given
from ..storage.uploads import FILE_ROLES, Upload, Uploads
from .tours import FILE_SETTINGS, Attachment, Tour

BASE64_GROWTH = 4 / 3


def unpack(tour: Tour, uploads: Uploads, owner: str | None = None) -> Tour:
    """Store the files that a tour carries. The result names them by this installation's tokens."""
    tokens, files = {}, {}
    for token in tour.tokens():
        file = tour.files.get(token)
        if file is not None and file.data is not None:
            tokens[token] = uploads.store(_decoded(file.data, file.name), file.name, owner)
        if uploads.has(own := tokens.get(token, token)):
            files[own] = Attachment(name=uploads.stored(own).name)
        elif file is not None:
            files[own] = Attachment(name=file.name)
    renamed = _in_every_scene(partial(_renamed, tokens=tokens), tour)
    return renamed.model_copy(update={"files": files})


def for_visitor(tour: Tour, storage: Storage, visitor: str) -> Tour:
    """The tour as this visitor may save it with its data.

    Someone else's file may hold more than the page shows of it, so it is replaced by the graph that
    was read from it. A sweep table stays, since the page shows all of that.
    """
    uploads = storage.uploads

    def may_have(token: str | None) -> bool:
        return (
            not token or not uploads.has(token) or uploads.stored(token).access.is_open_to(visitor)
        )

    def filed(side: Query) -> dict[str, str]:
        own = all(may_have(side.get(role)) for role in FILE_ROLES)
        return dict(side) if own else _as_graph_file(side, storage)

    tour = _in_every_scene(filed, tour)
    if not all(may_have(token) or is_table(uploads.stored(token).data) for token in tour.tokens()):
        raise InputError("The tour names a file that someone else uploaded.")
    return tour


def pack(tour: Tour, uploads: Uploads) -> bytes:
    """The text of a tour file that opens whole on any machine."""
    require_files(tour, uploads)
    stored = {token: uploads.stored(token) for token in tour.tokens()}
    size = sum(BASE64_GROWTH * len(file.data) for file in stored.values()) + limits.TOUR_BYTES
    limits.require_within(size, limits.UPLOAD_BYTES, "bytes in a tour with its data")
    files = {
        token: Attachment(name=file.name, data=base64.b64encode(file.data).decode())
        for token, file in stored.items()
    }
    return tour.model_copy(update={"files": files}).model_dump_json(indent=2).encode()


def lost_files(tour: Tour, uploads: Uploads) -> dict[str, str]:
    """For the token of each missing file, a sentence that names the scenes which need it."""
    lost = {}
    for token, numbers in tour.tokens().items():
        if not uploads.has(token):
            listed = ", ".join(map(str, numbers))
            scenes = f"Scenes {listed} need" if numbers[1:] else f"Scene {listed} needs"
            name = tour.files[token].name if token in tour.files else "a file of your own"
            lost[token] = f"{scenes} {name}, which the tour does not carry."
    return lost


def require_files(tour: Tour, uploads: Uploads) -> None:
    if lost := lost_files(tour, uploads):
        remedy = "Open the tour under Tours, find the file there, and save the tour with its data."
        raise InputError(" ".join([*lost.values(), remedy]))


def on_files(query: Query, storage: Storage) -> dict[str, str]:
    """The same view, in which a graph from Python is replaced by a file that a tour can carry."""

    def filed(side: Query) -> dict[str, str]:
        return _as_graph_file(side, storage) if side.get("source") == Given.name else dict(side)

    return _on_both_sides(filed, query)


def stored_graph(graph: Graph, storage: Storage) -> str:
    """Store a graph as an .npz file among the uploads, and return its token."""
    return storage.uploads.store(storage.cache.get(partial(_npz_of, graph)), "graph.npz")


def _as_graph_file(side: Query, storage: Storage) -> dict[str, str]:
    token = stored_graph(Lens.of(side, storage).graph, storage)
    page = {name: text for name, text in side.items() if name not in Upload.model_fields}
    return {**page, "source": Upload.name, "file": token}


def _npz_of(graph: Graph) -> bytes:
    return npz_bytes(spectrum(graph, k=1))


def _decoded(data: str, name: str) -> bytes:
    try:
        return base64.b64decode(data, validate=True)
    except ValueError as error:
        raise InputError(f"The tour's copy of {name} is damaged.") from error


def _renamed(query: Query, tokens: Mapping[str, str]) -> dict[str, str]:
    return {k: tokens.get(text, text) if k in FILE_SETTINGS else text for k, text in query.items()}


def _in_every_scene(change: Callable[[Query], dict[str, str]], tour: Tour) -> Tour:
    scenes = [
        scene.model_copy(update={"settings": _on_both_sides(change, scene.texts())})
        for scene in tour.scenes
    ]
    return tour.model_copy(update={"scenes": tuple(scenes)})


def _on_both_sides(change: Callable[[Query], dict[str, str]], query: Query) -> dict[str, str]:
    """Apply the change to a view, and to the view that is pinned beside it."""
    pin = unpacked(query.get("pin", ""))
    changed = change(pin)
    return change(query) | ({"pin": packed(changed)} if changed != pin else {})
