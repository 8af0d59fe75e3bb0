"""Where a notebook's browser finds a server that runs beside its kernel.

Every user of a machine can connect to its loopback ports, and behind a proxy the server cannot
tell its own user by the `Host` either. So the address ends in a secret, which only the notebook
shows, and a request without that secret gets nothing.
"""

import os
import secrets
import sys
from dataclasses import dataclass
from urllib.parse import urlsplit
from wsgiref.types import WSGIApplication

from werkzeug.exceptions import Forbidden
from werkzeug.middleware.dispatcher import DispatcherMiddleware

from ...core.errors import InputError
from . import LOOPBACK_NAMES

SECRET_BYTES = 16
PRIVATE = "This dashboard is private. Its whole address is the url of what el.show returned."


@dataclass(frozen=True)
class Address:
    root: str  # where the browser finds the port; behind the notebook's own proxy it is only a path
    secret: str
    hosts: tuple[str, ...] | None  # the names that requests may come under; None if unknown
    on_colab: bool = False

    @property
    def url(self) -> str:
        return f"{self.root}{self.secret}/"

    @property
    def prefix(self) -> str:
        return urlsplit(self.url).path

    def guarding(self, app: WSGIApplication) -> WSGIApplication:
        """The app, served under the secret alone. A proxy has stripped the path before that."""
        return DispatcherMiddleware(Forbidden(PRIVATE), {f"/{self.secret}": app})


def address_of(port: int, url: str | None) -> Address:
    """A fresh address. `url` may hold `{port}`; without one, JupyterHub and Colab are detected."""
    local, secret = f"http://127.0.0.1:{port}/", secrets.token_hex(SECRET_BYTES)
    if url is None and "google.colab" in sys.modules:
        return Address(local, secret, None, on_colab=True)
    if url is None and (prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX")):
        url = f"{prefix.rstrip('/')}/proxy/{port}/"
    url = (url or local).replace("{port}", str(port)).rstrip("/") + "/"
    parts = urlsplit(url)
    is_whole = parts.hostname and parts.scheme in ("http", "https")
    is_path = not parts.netloc and url.startswith("/")
    if not (is_whole or is_path):
        fault = (
            f'The url must be like "http://localhost:9000/" or "/proxy/{{port}}/", not {url!r:.80}.'
        )
        raise InputError(fault, "url")
    return Address(url, secret, (*LOOPBACK_NAMES, parts.hostname) if parts.hostname else None)
