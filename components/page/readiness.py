"""Computing ahead of a talk all that a scene will ask for."""

from ...core.progress import report
from ..state import Query
from ..storage import Storage
from ..views import lens_for
from ..views.view import Pace
from .frames import Board, completed


def make_ready(query: Query, storage: Storage) -> str:
    """Put the scene's results, and the previews for its slider, in the storage.

    Returns sentences about any part of the scene that cannot be shown.
    """
    Board(lens_for(query, storage)).judge()
    # The verdicts may have chosen another rank, so the scene is taken afresh.
    board = Board(lens := lens_for(query, storage))
    for panel in board.screen:
        for each in filter(None, (lens, board.pinned)):
            completed(panel, each)
    undrawn = [each["instead"] for each in board.drawn(list(Pace)).values() if "instead" in each]
    board.texts()
    board.regions()
    couplings = [eps for each in board.shown().get("prepare", {}).values() for eps in each]
    for done, eps in enumerate(couplings):
        report("Preparing previews", done / len(couplings))
        lens.changed(eps=eps).prepare()
    return " ".join(dict.fromkeys(filter(None, [board.warning(), *undrawn])))
