"""The Dash app, and the server that runs it."""

import ipaddress
import logging
import mimetypes
import socket
import sys
from urllib.parse import urlsplit

import plotly
import waitress
from dash import Dash, Input
from flask import Response, abort, request
from waitress.adjustments import Adjustments

from ...core import limits
from ...core.errors import InputError
from ...core.solvers.threads import one_numpy_thread, one_thread_pool
from ..assets import ASSETS
from ..page.shell import shell
from ..stage.tours import Tour, built_in_tours
from ..state import Query
from ..storage import Storage
from .api import api
from .jobs import Jobs

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
THREADS = 48  # most only wait for a solve, and a classroom must still find a free one
CONNECTIONS = 400  # a browser keeps up to six open
# NumPy gives up Python's lock for each call. Beside a thread of plain Python it may then wait this
# long to get it back, and the default of 5 ms is far longer than most calls take.
SWITCH_SECONDS = 0.0003
# The page loads nothing from anywhere else, and the browser is told to hold it to that.
CONTENT_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:"
INDEX = """<!DOCTYPE html>
<html lang="en"><head>{%metas%}<title>{%title%}</title>{%favicon%}{%css%}</head>
<body>{%app_entry%}{%config%}{%scripts%}{%renderer%}</body></html>"""


def create_app(
    hosts: tuple[str, ...] | None = LOOPBACK_NAMES,
    prefix: str = "/",
    start: Query | None = None,
    storage: Storage | None = None,
    tour: Tour | None = None,
    in_notebook: bool = False,
) -> Dash:
    """The dashboard; its `server` is a WSGI application.

    It answers only requests addressed to one of `hosts` (None for any), so that a web site cannot
    reach it by pointing its own name at this machine. `prefix` is the path under which a proxy
    shows it, and `start` what a bare URL opens. Its results and uploads are in `storage`.
    A `tour` is offered before the supplied ones. With `in_notebook`, all requests count as one
    visitor's.
    """
    names = None if hosts is None else {_host_name(host) for host in hosts}
    remedy = "Give that address to show as url." if in_notebook else "See --allow-host."
    prefix = f"/{prefix.strip('/')}/".replace("//", "/")
    entry = {"src": f"{prefix}assets/js/live.js", "type": "module"}
    app = Dash(
        __name__,
        title="Eigenlens",
        update_title=None,
        index_string=INDEX,
        assets_folder=str(ASSETS),
        assets_ignore=r"\.js$",  # modules, which the entry imports
        external_scripts=[f"api/plotly.js?{plotly.__version__}", entry],
        requests_pathname_prefix=prefix,
        routes_pathname_prefix="/",
        enable_mcp=False,
    )
    # Modules run once the page is parsed, and the callbacks need them.
    app.renderer = 'addEventListener("DOMContentLoaded", () => new DashRenderer());'
    app.layout = shell(start or {}, ({"given": tour} if tour else {}) | built_in_tours())
    app.clientside_callback("start => { eigenlens.connect(start); }", Input("start", "data"))
    # Some Windows registries call scripts plain text, which `nosniff` below would then block.
    mimetypes.add_type("text/javascript", ".js")
    server = app.server
    server.config["MAX_CONTENT_LENGTH"] = limits.UPLOAD_BYTES
    server.config["SOLE_VISITOR"] = "notebook" if in_notebook else None
    server.extensions |= {"storage": storage or Storage(), "jobs": Jobs(), "shown": start or {}}
    server.register_blueprint(api)

    @server.before_request
    def refuse_strangers() -> None:
        if names is not None and _host_name(request.host) not in names:
            abort(400, f"This server answers only at its own address. {remedy}")
        if request.method == "POST" and request.headers.get("Sec-Fetch-Site") == "cross-site":
            abort(403)

    @server.after_request
    def keep_to_itself(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = CONTENT_POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    return app


def serve(
    host: str,
    port: int,
    allowed: tuple[str, ...],
    prefix: str,
    start: Query,
    storage: Storage,
    tour: Tour | None,
) -> None:
    """Run until interrupted. On a loopback address, or given names, other hosts are refused."""
    hosts = (*LOOPBACK_NAMES, host, *allowed) if allowed or _is_loopback(host) else None
    app = create_app(hosts, prefix, start, storage, tour)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    try:
        # Waitress would bind with SO_REUSEADDR, which on Windows takes a port that is in use.
        sockets = [
            socket.create_server(address, family=family)
            for family, _, _, address in Adjustments(host=host, port=port).listen
        ]
    except (OSError, ValueError) as error:
        raise InputError(
            f"Cannot listen on {host}:{port} ({error}). Try another --port."
        ) from error
    server = waitress.create_server(
        app.server,
        sockets=sockets,
        threads=THREADS,
        connection_limit=_connection_limit(),
        max_request_body_size=limits.UPLOAD_BYTES + 1,
    )
    shown = f"[{host}]" if ":" in host else host
    print(f"Eigenlens is at http://{shown}:{sockets[0].getsockname()[1]}/", flush=True)
    sys.setswitchinterval(SWITCH_SECONDS)
    # Requests already run side by side; BLAS threads would only spin against them and the browser.
    with one_thread_pool(), one_numpy_thread():
        server.run()


def _connection_limit() -> int:
    """Raises the limit on open files, which is 256 on macOS, and says how many connections fit."""
    if sys.platform == "win32":
        return CONNECTIONS
    import resource

    spare = 64  # for data and imports; a connection takes a socket and may spool to a file
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    files = min(2 * CONNECTIONS + spare, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, files), hard))
    return max(files - spare, files // 2) // 2


def _host_name(address: str) -> str:
    """The name alone, in lower case and as a browser sends it.

    >>> [_host_name(each) for each in ("Lab.Example.org:8443", "https://lab/lens/", "::1")]
    ['lab.example.org', 'lab', '::1']
    """
    bare = f"[{address}]" if address.count(":") > 1 and not {*"[/"} & {*address} else address
    try:
        name = urlsplit(bare if "//" in bare else f"//{bare}").hostname or ""
        return name.rstrip(".").encode("idna").decode()
    except ValueError:
        return address


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
