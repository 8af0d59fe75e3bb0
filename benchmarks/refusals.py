"""Past each limit, how soon and how cheaply the shell and the page refuse. For Linux.

Both run under a cap of 3 GB of address space and 60 seconds, so a late refusal fails the run.
"""

import gzip
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.request
from pathlib import Path

from browsing import peak_memory, print_table, running_server

from eigenlens.core import limits

COMMAND = Path(sys.executable).with_name("eigenlens")
CAP_BYTES, CAP_SECONDS = 3 * 2**30, 60
SPARSE = {"p1": "0.001", "p2": "0.001", "link_density": "0"}
SEEDS = [str(node) for node in range(limits.SEEDS + 1)]
GRID = {"across": "p1", "across_values": "0:1:400", "up": "p2", "up_values": "0:1:400"}


def cases(folder):
    """For each limit: a file or the model's settings, then the shell's words and the page's."""
    with (folder / "large.csv").open("wb") as file:
        file.truncate(limits.UPLOAD_BYTES + 2)
    with gzip.open(folder / "packed.csv.gz", "wb", 1) as file:
        for _ in range(2 * limits.UNPACKED_BYTES // 2**22):
            file.write(b"a,b\n" * 2**20)
    banner = "%%MatrixMarket matrix coordinate real general\n"
    (folder / "vast.mtx").write_text(f"{banner}1000000000000 1000000000000 1\n1 2 1\n")
    ballots = {
        "voters": ((k, j, 1, k >> j & 1) for k in range(9900) for j in range(3)),
        "periods": ((k, 1, year, k % 2) for k in range(6) for year in range(4000)),
    }
    for name, rows in ballots.items():
        lines = (f"v{k},{item},{year},{'yn'[vote]}\n" for k, item, year, vote in rows)
        (folder / f"{name}.csv").write_text("voter,item,year,vote\n" + "".join(lines))
    times = (f"a{t % 20},b{t % 7},{1_700_000_000 + t}\n" for t in range(30_000))
    (folder / "contacts.csv").write_text("from,to,time\n" + "".join(times))
    return {
        "Upload size": (folder / "large.csv", ["spectrum"], {}),
        "Unpacked size": (folder / "packed.csv.gz", ["spectrum"], {}),
        "Nodes, in a file": (folder / "vast.mtx", ["spectrum"], {}),
        "Pairs of 9,900 voters": (folder / "voters.csv", ["spectrum"], {}),
        "Copies in 4,000 periods": (folder / "periods.csv", ["spectrum"], {}),
        "Copies in layers of a second": (
            folder / "contacts.csv",
            ["spectrum", "-slayer_width=1s"],
            {"layer_width": "1s"},
        ),
        "Nodes, in a model": ({"count": "10000", "size": "1000000"}, ["spectrum"], {}),
        "Edges": ({"size": "100000"}, ["spectrum"], {}),
        "Eigenpairs": ({"size": "2000", **SPARSE}, ["spectrum", "-k5000"], {"k": "5000"}),
        "Nodes times eigenpairs": (
            {"count": "100", "size": "2000", **SPARSE},
            ["spectrum", "-k1900"],
            {"k": "1900"},
        ),
        "Seeds": (
            {},
            ["community", "--seeds", *SEEDS],
            {"view": "communities", "seeds": ",".join(SEEDS)},
        ),
        "Sweep points": (
            {},
            ["sweep", "--vary=p1=0:1:400", "--vary=p2=0:1:400"],
            {"view": "sweep", "run": "1", **GRID},
        ),
    }


def in_shell(source, words):
    given = (
        [source]
        if isinstance(source, Path)
        else ["twolevel", *(f"-s{k}={v}" for k, v in source.items())]
    )
    start = time.perf_counter()
    process = subprocess.Popen(
        [
            "timeout",
            str(CAP_SECONDS),
            "prlimit",
            f"--as={CAP_BYTES}",
            COMMAND,
            words[0],
            *given,
            *words[1:],
        ],
        stderr=subprocess.PIPE,
        text=True,
    )
    said, (_, status, usage) = process.stderr.read(), os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 2 and "\n" not in said.split("\n\n")[0].strip(), (
        said
    )
    return f"{time.perf_counter() - start:.1f} s, {usage.ru_maxrss / 1024:,.0f} MB", said.strip()


def in_page(server, source, query):
    def post(path, data, length=None):
        headers = {"Content-Type": "application/json", "Content-Length": length or len(data)}
        request = urllib.request.Request(server.address + path, data, headers)
        with urllib.request.urlopen(request, timeout=CAP_SECONDS) as reply:
            return reply.read().decode()

    start = time.perf_counter()
    with peak_memory(server.process) as peak:
        try:
            if isinstance(source, Path):
                size = source.stat().st_size
                content = b"" if size > limits.UPLOAD_BYTES else source.read_bytes()
                token = json.loads(post(f"api/upload?name={source.name}", content, size))["token"]
                source = {"source": "upload", "file": token}
            said = post("api/frame", json.dumps({"query": source | query}).encode())
            assert any(
                words in said for words in ("the limit", "less than or equal", "--memory")
            ), said[-300:]
        except urllib.error.HTTPError as refused:
            assert refused.code == 413
        taken = time.perf_counter() - start
        time.sleep(0.05)
    return f"{taken:.2f} s, {peak[0]:,.0f} MB"


def rows(folder):
    for name, (source, words, query) in cases(folder).items():
        cost, said = in_shell(source, words)
        print(said, file=sys.stderr)
        with running_server(MALLOC_ARENA_MAX="2") as server:
            resource.prlimit(server.process.pid, resource.RLIMIT_AS, (CAP_BYTES, CAP_BYTES))
            yield name, cost, in_page(server, source, query)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        print_table(["Past the limit on", "Shell", "Page"], rows(Path(scratch)))
