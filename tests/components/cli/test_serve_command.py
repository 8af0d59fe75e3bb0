import http.client
import os
import select
import socket
import sys
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import pytest
import waitress.server
from driving import APP, running_server

from eigenlens.components.cli import main


def test_on_windows_the_port_is_bound_without_so_reuseaddr(monkeypatch):
    """There the option takes a port that another program holds."""
    options, bind, create = [], socket.socket.bind, socket.create_server

    def bind_and_tell(self, address):
        options.append(self.getsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR))
        bind(self, address)

    def create_as_on_windows(*arguments, **named):
        with monkeypatch.context() as patch:
            patch.setattr(os, "name", "nt")
            return create(*arguments, **named)

    def stop(server):
        server.task_dispatcher.shutdown()
        server.close()

    monkeypatch.setattr(socket.socket, "bind", bind_and_tell)
    monkeypatch.setattr(socket, "create_server", create_as_on_windows)
    monkeypatch.setattr(waitress.server.BaseWSGIServer, "run", stop)
    with pytest.raises(SystemExit):
        main(["--port", "0"])
    assert options == [0]


@pytest.mark.parametrize(("limit", "all_served"), [("-Sn 256", True), ("-n 256", False)])
def test_a_crowd_does_not_use_up_the_open_files(limit, all_served):
    command = ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", sys.executable, APP]
    with running_server(command=command) as server, ExitStack() as stack:
        port = urlsplit(server.address).port
        crowd = [http.client.HTTPConnection("127.0.0.1", port, timeout=30) for _ in range(300)]
        for visitor in crowd:
            stack.enter_context(closing(visitor)).connect()
        crowd[-1].request("GET", "/assets/js/marks.js")
        select.select([crowd[-1].sock], [], [], 30 if all_served else 1)
        crowd[0].request("GET", "/assets/js/marks.js")  # for which the server opens a file
        assert crowd[0].getresponse().status == 200
        for visitor in () if all_served else crowd[:-1]:
            visitor.close()
        assert crowd[-1].getresponse().status == 200
