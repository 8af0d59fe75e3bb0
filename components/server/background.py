"""An app that is served from a thread, so that its caller can go on."""

import logging
import socket
import threading
from typing import Any

import waitress
from flask import Flask
from waitress import wasyncore

from ...core import limits

THREADS = 8  # one visitor
POLL_SECONDS = 0.2


class BackgroundServer:
    """Listens on a free port of the loopback address, until `stop` or the end of the process."""

    def __init__(self, app: Flask) -> None:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        self._app, self._stopping = app, threading.Event()
        self._channels: dict[int, Any] = {}
        self._server = waitress.create_server(
            app,
            self._channels,
            sockets=[listener],
            threads=THREADS,
            max_request_body_size=limits.UPLOAD_BYTES + 1,
        )
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def stop(self) -> None:
        self._stopping.set()
        self._thread.join()

    def _run(self) -> None:
        while not self._stopping.is_set():
            wasyncore.loop(POLL_SECONDS, map=self._channels, count=1)
        self._app.extensions["jobs"].cancel_all()
        self._server.task_dispatcher.shutdown(cancel_pending=False)
        wasyncore.close_all(self._channels)
