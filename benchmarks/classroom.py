"""Thirty visitors drag, switch data and upload at once, on loopback, while one solves a huge graph.

python benchmarks/classroom.py [SECONDS]
"""

import json
import random
import sys
import time
import urllib.error
import urllib.request
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from browsing import peak_memory, print_table, running_server

from eigenlens.components.state import EPS_LADDER

VISITORS = 30
PAUSE_SECONDS = 0.2  # between a visitor's requests; each also waits for its reply, as the page does
DATA = [{"source": name} for name in ("twolevel", "senate", "migration", "lfr", "football")]
HUGE = {
    "beads": "2",
    "count": "40",
    "size": "12500",
    "p1": "0.0024",
    "p2": "0.0006",
    "link_density": "0.00004",
    "k": "100",
}


class Classroom:
    def __init__(self, address, seconds):
        self.address, self.until = address, time.monotonic() + seconds
        self.waits, self.faults, self.leaks = defaultdict(list), [], []

    def post(self, path, body, kind=None):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        request = urllib.request.Request(
            self.address + path, data, {"Content-Type": "application/json"}
        )
        start = time.monotonic()
        try:
            with urllib.request.urlopen(request) as reply:
                text = reply.read().decode()
        except urllib.error.URLError as error:
            self.faults.append(error)
            return ""
        if text.count('"error":{"setting"'):
            self.faults.append(json.loads(text)["error"])
        if kind:
            self.waits[kind].append(time.monotonic() - start)
        return text

    def frame(self, visitor, query, kind, **options):
        text = self.post("api/frame", {"query": query, "tab": str(visitor), **options}, kind)
        if text.count("visitor-") != text.count(f"visitor-{visitor}-"):
            self.leaks.append(visitor)
        return text

    def visit(self, visitor):
        rng = random.Random(visitor)
        while time.monotonic() < self.until:
            query = dict(rng.choice(DATA))
            if query["source"] == "twolevel":
                query["seed"] = str(rng.randrange(1000))
            if rng.random() < 0.25:
                ends = (f"visitor-{visitor}-{rng.randrange(400)}" for _ in range(4000))
                content = "".join(f"{a},{b}\n" for a, b in zip(ends, ends, strict=True))
                token = json.loads(self.post("api/upload?name=mine.csv", content.encode()))["token"]
                if f"visitor-{visitor}-" not in self.frame(
                    visitor, {"review": f"file={token}"}, "Upload"
                ):
                    self.faults.append(f"visitor {visitor} did not get their own graph")
                continue
            self.frame(visitor, query, "Switch data")
            stop, way = rng.randrange(60, 130), rng.choice((-1, 1))
            for eps in EPS_LADDER[stop::way][:15]:
                if time.monotonic() < self.until:
                    time.sleep(PAUSE_SECONDS)
                    self.frame(visitor, query | {"eps": str(eps)}, f"Drag step, {query['source']}")


def main(seconds):
    with running_server() as server, peak_memory(server.process) as peak:
        room = Classroom(server.address, seconds)
        with ThreadPoolExecutor(VISITORS + 1) as pool:
            huge = pool.submit(room.frame, "huge", HUGE, None)
            list(pool.map(room.visit, range(VISITORS)))
            still_solving = not huge.done()
            room.post("api/cancel/huge", {})
    rows = [
        (kind, f"{len(waits):,}", *(f"{wait:.2f} s" for wait in np.quantile(waits, [0.5, 0.95])))
        for kind, waits in sorted(room.waits.items())
    ]
    print_table(["Request", "Count", "Median wait", "95th percentile"], rows)
    print(f"\nErrors: {len(room.faults)}. Replies with another visitor's names: {len(room.leaks)}.")
    print(f"Peak memory: {peak[0]:,.0f} MB. The huge solve ran throughout: {still_solving}.")
    sys.exit(f"First faults: {room.faults[:3]}" if room.faults or room.leaks else 0)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 120)
