"""Downloads that arrive whole, or say why they did not."""

import hashlib
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from http.client import responses
from io import BytesIO
from pathlib import Path

import requests
from requests import exceptions
from requests.adapters import HTTPAdapter
from urllib3 import Retry

from ..errors import MissingDataError
from ..progress import report
from ..writing import write_whole
from .remote import Remote

AT_ONCE = 4
TIMEOUT_SECONDS = 15
# A busy server gets pauses of 0, 1, 2 and 4 seconds. With no network, the answer comes at once.
RETRY = Retry(
    total=4,
    connect=1,
    read=1,
    other=0,
    status_forcelist=(429, 500, 502, 503, 504),
    backoff_factor=0.5,
    retry_after_max=TIMEOUT_SECONDS,
    raise_on_status=False,
)
# An error is explained by the first of these kinds that it belongs to.
CAUSES = {
    exceptions.SSLError: "the secure connection failed, or its certificate is not trusted "
    "(REQUESTS_CA_BUNDLE can name your network's own)",
    exceptions.InvalidSchema: "a SOCKS proxy is set, which needs `pip install pysocks`",
    exceptions.ProxyError: "the proxy could not be reached, or refused",
    exceptions.ChunkedEncodingError: "it was cut short",
    exceptions.RequestException: "its server could not be reached, or did not answer",
    EOFError: "it came with no length, so it may have been cut short",
    ValueError: "what arrived is not the expected file",
    PermissionError: "the data folder is read-only",
}


def download(remotes: Sequence[Remote], folder: Path) -> None:
    """Fetch the files a few at a time, and stop at the first failure. Those that arrived stay."""
    needed = dict.fromkeys(remote for remote in remotes if not remote.optional)
    faults: dict[Remote, Exception] = {}

    def attempt(remote: Remote) -> None:
        try:
            if not faults:
                (folder / remote.name).parent.mkdir(parents=True, exist_ok=True)
                content = _content(once if remote.optional else session, remote)
                write_whole(folder / remote.name, content)
                needed.pop(remote, None)
        except (OSError, ValueError, EOFError) as error:
            if not remote.optional:
                faults[remote] = error

    with (
        requests.Session() as session,
        requests.Session() as once,
        ThreadPoolExecutor(AT_ONCE) as pool,
    ):
        for scheme in ("http://", "https://"):
            session.mount(scheme, HTTPAdapter(max_retries=RETRY))
        attempts = [pool.submit(attempt, remote) for remote in remotes]
        try:
            for done, remote in enumerate(remotes):
                doing = f"Downloading {remote.name} ({done + 1} of {len(remotes)})"
                report(doing, done / len(remotes))
                attempts[done].result()
        finally:
            pool.shutdown(cancel_futures=True)
    if faults:
        failed, missing = min(faults, key=remotes.index), list(needed)
        names = [Path(remote.name).name for remote in missing]
        listed = ", ".join(names if len(names) <= 4 else [*names[:2], "...", *names[-2:]])
        raise MissingDataError(
            f"Could not download {Path(failed.name).name}: {_cause(faults[failed])}. "
            f"Needed: {listed} ({len(names)} in all). "
            f"Put them in {(folder / failed.name).parent}, or choose another data folder with "
            f"--data. They are at {' and '.join(remote.url for remote in missing[:2])}."
        ) from faults[failed]


def _content(session: requests.Session, remote: Remote) -> bytes:
    reply = session.get(remote.url, timeout=TIMEOUT_SECONDS)
    reply.raise_for_status()
    if remote.check:
        remote.check(BytesIO(reply.content))
    if remote.sha256 not in (None, hashlib.sha256(reply.content).hexdigest()):
        raise ValueError("another hash")
    # A table that is cut off at the end of a line still looks whole. Without a hash, only the
    # reply's own framing can show that all of it came.
    if not (remote.sha256 or reply.raw.chunked or "Content-Length" in reply.headers):
        raise EOFError
    return reply.content


def _cause(error: Exception) -> str:
    if isinstance(error, exceptions.HTTPError) and error.response is not None:
        status = error.response.status_code
        advice = "; try again later" if status in RETRY.status_forcelist else ""
        return f"its server answered {status} {responses.get(status, '')}{advice}"
    fitting = (cause for kind, cause in CAUSES.items() if isinstance(error, kind))
    return next(fitting, getattr(error, "strerror", None) or str(error))
