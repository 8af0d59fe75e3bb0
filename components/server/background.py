"""An app that is served from a thread, so that its caller can go on."""

import logging
import socket
import threading
from typing import Any

import waitress
from flask import Flask
from waitress import wasyncore

from ...core import limits
from ...core.errors import InputError

THREADS = 8  # one visitor
POLL_SECONDS = 0.2


def loopback_listener(port: int) -> socket.socket:
    """Port 0 takes any free one."""
    try:
        return socket.create_server(("127.0.0.1", port))
    except (OSError, OverflowError, TypeError) as error:
        fault = f"Cannot listen on port {port!r:.20} ({error}). Stop the dashboard that has it, "
        raise InputError(fault + "or give another port.", "port") from error


class BackgroundServer:
    """Serves on a listening socket, until `stop` or the end of the process."""

    def __init__(self, app: Flask, listener: socket.socket) -> None:
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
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
