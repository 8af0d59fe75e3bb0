"""The routes that the page calls.

Frames do not go through Dash callbacks: Dash discards a reply once a newer request is out, so a
drag would draw nothing until it ends, and a callback cannot be asked for frames ahead of time.
"""

import hashlib
from functools import cache
from typing import Any, cast

import orjson
from flask import Blueprint, Response, current_app, request, send_file
from pydantic import Field, NonNegativeInt
from werkzeug.exceptions import RequestEntityTooLarge

from ...core import limits
from ...core.errors import InputError
from ...core.progress import Cancelled, watched_as
from ...core.settings import Settings
from ..assets import plotly_script
from ..export import animation, html_file, places_report, print_figures
from ..export.snippet import snippet
from ..figures.outlines import rings_for_painting
from ..page import frames
from ..page.encoding import encoded
from ..page.readiness import make_ready
from ..schema import Content, Stamped
from ..stage import tour_data, tours
from ..state import Page, Patch, patched
from ..storage import Storage
from ..storage.archive import in_passing, noting
from ..views import VIEWS, lens_for
from ..views.view import Pace
from ..widgets.seeds import described, toggled
from .jobs import Job, Jobs, Kind
from .visitors import NOT_YOURS, admitted, owner, remember_owner, visitor

MESSAGE_BYTES = 2**20
NOT_CACHED = {"Cache-Control": "no-store"}
A_DAY = 24 * 3600
# While these and the data set stay the same, a newer request can use an older one's work.
SOLVE_SETTINGS = ("view", "eps", "k", "operator", "near", "review", "chance", "draws")

api = Blueprint("api", __name__, url_prefix="/api")
api.after_request(remember_owner)


class PageRequest(Settings):
    """The body of any request from the page. Each route reads the fields that it needs."""

    query: dict[str, str]
    tab: str = Field("", max_length=64)  # the random name of the page that asks
    paces: frozenset[Pace] = frozenset((Pace.AHEAD, Pace.LIVE))
    # The coupling at which the query's rank and sign held, and the anchor of the followed vector.
    came_from: tuple[float, tuple[float, NonNegativeInt, bool] | None] | None = None
    ahead: bool = False  # nobody is waiting for it, so it gives way to other requests
    first: bool = False  # the page has just opened, so settings that are at fault are dropped
    hurried: bool = False  # a preview will do
    sliding: bool = False  # a slider made the last change, so the next may follow at once
    gradual: bool = False  # it only asks for the next slice of gradual work
    beyond: int | None = None  # asks for the ranks verified so far, if they go beyond this one
    known: dict[str, str] = Field(default_factory=dict)  # stamps of panels that the browser has
    panel: str = ""
    beside: str = ""  # a second panel, in an animation
    width: int = Field(900, ge=100, le=8000, title="The width")
    height: int = Field(520, ge=100, le=8000, title="The height")
    title: bool = True
    caption: bool = True
    tour: str = ""  # the text of a tour file
    lost_review: bool = False  # the query was to review someone else's file

    @property
    def kind(self) -> Kind:
        """The kind of job that a request for a frame is."""
        if not self.ahead:
            return Kind.FRAME
        if Pace.JUDGED in self.paces:
            return Kind.VERDICTS
        return Kind.RESTING if self.paces & {Pace.AT_REST, Pace.SHARPENED} else Kind.AHEAD

    @property
    def paper(self) -> print_figures.Paper:
        return print_figures.Paper(self.width, self.height, self.title, self.caption)


def storage() -> Storage:
    return current_app.extensions["storage"]


def jobs() -> Jobs:
    return current_app.extensions["jobs"]


def answer(value: Any, status: int = 200) -> Response:
    return Response(encoded(value), status, mimetype="application/json")


def asked() -> PageRequest:
    request.max_content_length = MESSAGE_BYTES
    body = request.get_json(silent=True)
    if not isinstance(body, dict):
        raise InputError("The request must be a JSON object.")
    ask = PageRequest.checked(body)
    query = admitted(ask.query, storage().uploads)
    return ask.model_copy(update={"query": query, "lost_review": query != ask.query})


def asked_tour(ask: PageRequest) -> tours.Tour:
    tour = tours.read_tour(ask.tour.encode())
    for query in tour.queries():
        admitted(query, storage().uploads)
    return tour


@api.errorhandler(InputError)
def refuse(error: InputError) -> Response:
    return answer({"error": {"message": str(error)}}, 400)


@api.errorhandler(RequestEntityTooLarge)
def refuse_size(error: Exception) -> Response:
    message = f"That is too large; the limit is {limits.UPLOAD_BYTES // 2**20} MB for a file."
    return answer({"error": {"message": message}}, 413)


@api.errorhandler(Cancelled)
def dropped(error: Cancelled) -> Response:
    return Response(status=204)


@api.errorhandler(MemoryError)
def out_of_memory(error: MemoryError) -> Response:
    return refuse(
        InputError("The server ran out of memory. Ask for fewer ranks or a smaller graph.")
    )


@api.post("/frame")
def frame() -> Response:
    ask = asked()
    problem = {
        k: v for k, v in ask.query.items() if k not in Page.model_fields or k in SOLVE_SETTINGS
    }
    job = Job(ask.tab, frozenset(problem.items()), ask.kind, ask.gradual)
    with jobs().running(job), in_passing(ask.hurried or ask.sliding):
        if ask.first:
            made = frames.first_frame(ask.query, ask.paces, storage())
        elif ask.beyond is not None:
            made = frames.early_frame(ask.query, storage(), ask.beyond)
        else:
            made = frames.frame(ask.query, ask.paces, storage(), ask.came_from, ask.hurried)
    if ask.lost_review and "patch" in made:
        made["patch"], made["notice"] = made["patch"] | {"review": None}, NOT_YOURS
    if "shown" in made and job.kind is Kind.FRAME and not job.superseded:
        # `notebook.Dashboard` reads this. In a drag, the rank is where the vector was followed to.
        followed: Patch = {"rank": str(made["shown"]["rank"])} if "rank" in made["shown"] else {}
        current_app.extensions["shown"] = patched(ask.query, made["patch"] | followed)
    panels = {
        name: _stamped(each, ask.known.get(name)) for name, each in made.get("panels", {}).items()
    }
    return answer({**made, "panels": panels} if "panels" in made else made)


def _stamped(panel: Content, known: str | None) -> Stamped:
    content = encoded(panel)
    stamp = hashlib.blake2b(content, digest_size=8).hexdigest()  # spares an unchanged repaint
    if stamp == known:
        return {"stamp": stamp}
    return {"stamp": stamp, "content": cast(Content, orjson.Fragment(content))}


@api.post("/prepare")
def prepare() -> Response:
    ask = asked()
    with jobs().running(Job("", "prepare", Kind.PREVIEWS)):
        lens_for(ask.query, storage()).prepare()
    return answer({})


@api.post("/ready")
def ready() -> Response:
    """Computes all that a tour's scenes need, and says in a few sentences how that went."""
    ask = asked()
    tour, remarks = asked_tour(ask), []
    queries = tour.queries()
    with jobs().running(Job(ask.tab, "ready", Kind.ERRAND)), noting() as results:
        for done, query in enumerate(queries):
            try:
                with watched_as(f"Scene {done + 1} of {len(queries)}", done, len(queries)):
                    warning = make_ready(query, storage())
            except InputError as error:
                warning = str(error)
            remarks += [f"Scene {done + 1}: {warning}"] * bool(warning)
    archive = storage().archive
    if not archive.holds(results):
        until = " until this server stops, since its results could not be kept on disk"
    elif tour.tokens() and not archive.own_data:
        until = ". Results for your own files are not kept on disk, so a restart loses those"
    else:
        until = ", and stays so after a restart"
    subject = "The rest of the tour" if remarks else "The tour"
    return answer({"text": " ".join([*remarks, f"{subject} is ready{until}."])})


@api.get("/progress/<tab>")
def progress(tab: str) -> Response:
    return answer(jobs().progress(tab))


@api.post("/cancel/<tab>")
def cancel(tab: str) -> Response:
    jobs().cancel(tab)
    return answer({})


@api.post("/node/<int:index>")
def node(index: int) -> Response:
    """What to say of a node under the pointer, and what a click on it changes."""
    lens = lens_for(asked().query, storage())
    if index >= lens.graph.n:
        return answer({"text": "", "patch": {}})
    return answer({"text": described(lens.graph, index), "patch": toggled(lens, index)})


@api.post("/upload")
def upload() -> Response:
    data, name = request.get_data(), request.args.get("name", "file")
    token = storage().uploads.store(data, name, owner())
    return answer({"token": token, "isTour": tours.is_tour(data)})


@api.post("/download/<what>")
def download(what: str) -> Response:
    ask = asked()
    makers = {name: make for view in VIEWS.values() for name, make in view.downloads.items()}
    with jobs().running(Job(ask.tab, what, Kind.ERRAND)):
        if what == "view.html":
            content = html_file.view_file(ask.query, storage())
        elif what == "tour.html":
            content = html_file.tour_file(asked_tour(ask), storage())
        elif what == "tour.json":
            tour = tour_data.for_visitor(asked_tour(ask), storage(), visitor())
            content = tour_data.pack(tour, storage().uploads)
        elif what == "report.html":
            content = places_report.report_file(lens_for(ask.query, storage()))
        elif what in makers:
            content = makers[what](lens_for(ask.query, storage()))
        else:
            raise InputError(f"There is no download {what!r:.40}.")
    return Response(content, mimetype="application/octet-stream")


@api.post("/figure")
def figure() -> Response:
    """One panel, complete in itself, for the browser to save."""
    ask = asked()
    with jobs().running(Job(ask.tab, "figure", Kind.ERRAND)):
        lens = lens_for(ask.query, storage())
        return answer(print_figures.paper_figure(lens, ask.panel, ask.paper))


@api.post("/stills")
def stills() -> Response:
    """The figures of an animation, for the browser to draw."""
    ask = asked()
    with jobs().running(Job(ask.tab, "stills", Kind.ERRAND)):
        panels = [*dict.fromkeys(filter(None, (ask.beside, ask.panel)))]
        return answer(animation.stills(lens_for(ask.query, storage()), panels, ask.paper))


@api.post("/scene")
def scene() -> Response:
    query = tour_data.on_files(tours.as_drawn(asked().query, storage()), storage())
    return answer(tours.scene_of(query).model_dump())


@api.post("/rehearsal")
def rehearsal() -> Response:
    """How a scene's caption reads, and what is wrong with it or with the scene's panels."""
    ask = asked()
    try:
        with jobs().running(Job(ask.tab, "rehearsal", Kind.ERRAND)):
            board = frames.Board(lens_for(ask.query, storage()))
            return answer({"caption": board.caption[0], "warning": board.warning()})
    except InputError as error:
        return answer({"caption": "", "warning": str(error)})


@api.post("/tour")
def open_tour() -> Response:
    """Takes a tour file and its data. As with a frame, a fault in it is an ordinary answer."""
    try:
        tour = tour_data.unpack(tours.read_tour(request.get_data()), storage().uploads, owner())
    except InputError as error:
        return answer({"error": {"message": str(error)}})
    lost = tour_data.lost_files(tour, storage().uploads)
    return answer({"tour": tour.model_dump(exclude_none=True), "lost": lost})


@api.get("/upload/<token>")
def uploaded(token: str) -> Response:
    """Gives a file back to the browser that uploaded it, which keeps it with its tour."""
    if visitor() not in (file := storage().uploads.stored(token)).access.owners:
        return answer({"error": {"message": NOT_YOURS}}, 403)
    return Response(file.data, mimetype="application/octet-stream", headers=NOT_CACHED)


@api.post("/snippet")
def as_python() -> Response:
    ask = asked()
    return answer({"text": snippet(lens_for(ask.query, storage()), ask.panel)})


@api.post("/animation")
def gif() -> Response:
    pictures = [each.read() for each in request.files.getlist("frame")]
    return Response(animation.gif(pictures), mimetype="image/gif")


@api.get("/outlines")
def outlines() -> Response:
    return Response(
        _outlines(), mimetype="application/json", headers={"Cache-Control": f"max-age={A_DAY}"}
    )


@api.get("/plotly.js")
def plotly_js() -> Response:
    return send_file(plotly_script(), max_age=A_DAY)


@cache
def _outlines() -> bytes:
    return encoded(rings_for_painting())
