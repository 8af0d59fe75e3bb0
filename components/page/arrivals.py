"""What becomes of files that are dropped on the page, before one of them is read as the graph.

The browser lists them in `review` under the roles of an upload, in the order in which they came,
and says under `dropped` how many they are. A single one is followed by the file of the card that
was open, if there was one. All come under those roles so that the check of their owners sees them.
"""

from functools import partial

from ...core.readers import ReadOptions
from ...core.readers.inputs import NamedBytes
from ...core.readers.options import NODE_ROLES
from ...core.readers.pairing import agreement_of_ids, arranged
from ..state import Query
from ..storage import Storage
from ..storage.uploads import FILE_ROLES, Upload, Uploads

Ways = dict[str, Upload]  # the ways to open some files, each under the words that offer it


def ways_to_open(asked: Query, query: Query, storage: Storage) -> tuple[str, Ways]:
    """A question about the dropped files, and its answers. With one answer, nobody is asked."""
    tokens = tuple(dict.fromkeys(asked[role] for role in FILE_ROLES if role in asked))
    if len(tokens) > 1 and asked["dropped"] != "1":
        return storage.cache.get(partial(_ways_together, tokens, storage.uploads))
    new, earlier = tokens[0], Upload.named_in(query if query.get("source") == Upload.name else {})
    if tokens[1:] and tokens[1] != earlier.file:
        earlier = Upload(file=tokens[1])
    if earlier.file == new or not storage.uploads.has(earlier.file):
        return "", {"": Upload(file=new)}
    return storage.cache.get(partial(_ways_after, earlier, new, storage.uploads))


def _ways_together(tokens: tuple[str, ...], uploads: Uploads) -> tuple[str, Ways]:
    files = [_content(token, uploads) for token in tokens]
    if (places := arranged(files)) is not None:
        return "", {"": Upload.checked({role: tokens[at] for role, at in places.items()})}
    ways = {}
    if len(files) == 2:
        for graph, table in ((0, 1), (1, 0)):
            words = f"{files[graph].name}, with {files[table].name} as its node table"
            ways[words] = Upload(file=tokens[graph], nodes=tokens[table])
    for number, (token, file) in enumerate(zip(tokens, files, strict=True), 1):
        namesake = [each.name for each in files].count(file.name) > 1
        ways[f"{file.name}{f' ({number})' * namesake} alone"] = Upload(file=token)
    return "Which of these files holds the graph?", ways


def _ways_after(earlier: Upload, token: str, uploads: Uploads) -> tuple[str, Ways]:
    """A file that follows another may be that one's node table, or the graph that it describes."""
    old, new = _content(earlier.file, uploads), _content(token, uploads)
    for_old_table = {"node_header", *NODE_ROLES}
    options = ReadOptions(**earlier.model_dump(exclude={*FILE_ROLES, *for_old_table}))
    as_table = agreement_of_ids(old, new, "nodes", options)
    as_graph = 0 if earlier.nodes else agreement_of_ids(new, old, "nodes")
    ways = {}
    if as_table and as_table >= as_graph:
        kept = earlier.model_dump(exclude=for_old_table)
        ways["The node table of the open graph"] = Upload.checked(kept | {"nodes": token})
    if as_graph and as_graph >= as_table:
        ways[f"The graph, with {old.name} as its node table"] = Upload(
            file=token, nodes=earlier.file
        )
    ways["A graph of its own"] = Upload(file=token)
    return f"{new.name} shares nodes with {old.name}. Which is it?", ways


def _content(token: str, uploads: Uploads) -> NamedBytes:
    file = uploads.stored(token)
    return NamedBytes(file.data, file.name)
