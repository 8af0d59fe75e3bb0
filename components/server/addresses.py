"""Where a notebook's browser finds a server that runs beside its kernel."""

import os
import sys
from dataclasses import dataclass
from urllib.parse import urlsplit

from ...core.errors import InputError
from . import LOOPBACK_NAMES


@dataclass(frozen=True)
class Address:
    url: str  # for the browser; behind the notebook's own proxy it is only a path
    hosts: tuple[str, ...] | None  # the names that requests may come under; None if unknown
    on_colab: bool = False

    @property
    def prefix(self) -> str:
        return urlsplit(self.url).path


def address_of(port: int, url: str | None) -> Address:
    """`url` may hold `{port}`. Without one, JupyterHub and Colab are known by their kernels."""
    local = f"http://127.0.0.1:{port}/"
    if url is None and "google.colab" in sys.modules:
        return Address(local, None, on_colab=True)
    if url is None and (prefix := os.environ.get("JUPYTERHUB_SERVICE_PREFIX")):
        url = f"{prefix.rstrip('/')}/proxy/{port}/"
    url = (url or local).replace("{port}", str(port)).rstrip("/") + "/"
    parts = urlsplit(url)
    if not (parts.hostname and parts.scheme in ("http", "https")) and (
        parts.netloc or url[0] != "/"
    ):
        fault = (
            f'The url must be like "http://localhost:9000/" or "/proxy/{{port}}/", not {url!r:.80}.'
        )
        raise InputError(fault, "url")
    return Address(url, (*LOOPBACK_NAMES, parts.hostname) if parts.hostname else None)
