"""Each job through Python, the shell and the page, at a usual size and at ten times the edges;
then a million nodes in the page, and Cancel.
`python benchmarks/scale.py [interfaces|million|cancel]`
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import pandas as pd
import psutil
from browsing import Driver, browser, peak_memory, print_table, running_server
from scipy import sparse

from eigenlens.core import compare, find_community, load, spectrum, unmix
from eigenlens.core.explain import EffectiveModel
from eigenlens.core.findings import findings

COMMAND = Path(sys.executable).with_name("eigenlens")


def model(nodes):
    """Ten sparse 2-modules on a path, with a mean degree of about 20 at any size."""
    size = nodes // 10
    return {
        "beads": "2",
        "count": 10,
        "size": size,
        "p1": 30 / size,
        "p2": 7.5 / size,
        "link_density": 0.5 / size,
    }


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def shell(*words):
    return seconds(lambda: subprocess.run([COMMAND, *words], check=True, capture_output=True))


def votes_file(nodes, folder):
    """Periods of 100 voters in two blocs, with 50 roll calls each."""
    period, voter, item = np.indices((nodes // 100, 100, 50)).reshape(3, -1)
    loyal = np.random.default_rng(0).random(len(item)) < 0.7 + 0.2 * period / period.max()
    vote = np.where(loyal == ((voter + item) % 2 == 0), "yea", "nay")
    columns = {"voter": voter + 20 * period, "item": item + 50 * period, "period": period}
    pd.DataFrame(columns | {"vote": vote}).to_csv(path := folder / "votes.csv", index=False)
    return path


def jobs(nodes, app, server, folder):
    """Seconds for each job and interface. The page is open already; the shell starts afresh."""
    settings = model(nodes)
    given = [f"--set={name}={value}" for name, value in settings.items()]
    edges = sparse.triu(load("twolevel", **settings).weights(), format="coo")
    file = folder / f"{nodes}.csv"
    file.write_text("".join(f"n{a},n{b}\n" for a, b in zip(edges.row, edges.col, strict=True)))

    def on_page(work):
        """Afterwards the page's work ahead is stopped, so that it slows no other job."""
        took = seconds(work)
        app.open("source=karate")
        while psutil.Process(server.process.pid).cpu_percent(0.5) > 10:
            pass
        return took

    def go(**query):
        texts = {name: str(value) for name, value in (settings | query).items()}
        app.page.evaluate("q => eigenlens.go(q)", texts)
        return app.settled()

    def page(**query):
        return on_page(lambda: go(**query))

    def next_rank():
        go(k=20)
        return on_page(lambda: app.press("ArrowRight"))

    def upload(path):
        app.page.set_input_files("#chooser", path)
        app.page.wait_for_function("eigenlens.state.file && eigenlens.settled()")

    def solved(eps=None):
        return spectrum(load("twolevel", **settings), 20, eps)

    def explain():
        result = solved()
        return EffectiveModel(result.graph).predict(result)

    times = {
        ("Spectrum", "Python"): seconds(solved),
        ("Spectrum", "shell"): shell("spectrum", "twolevel", "-k20", *given),
        ("Spectrum", "page"): page(k=20),
        ("Change of rank", "page"): next_rank(),
        ("Findings", "Python"): seconds(lambda: findings(solved(0.9))),
        ("Findings", "shell"): shell(
            "spectrum", "twolevel", "-k20", "--eps=0.9", "--table=findings", *given
        ),
        ("Findings", "page"): on_page(lambda: go(k=20, eps=0.9).judged()),
        ("Modes", "Python"): seconds(lambda: unmix(solved(), range(1, 20))),
        ("Modes", "shell"): shell("unmix", "twolevel", "-k20", "--ranks=1-19", *given),
        ("Modes", "page"): page(k=20, unmix="1-19", seed=4),
        ("Comparison", "Python"): seconds(lambda: compare(solved(), solved(0.5))),
        ("Comparison", "page"): page(
            k=20, seed=5, pin=urlencode(settings | {"k": 20, "seed": 5, "eps": 0.5})
        ),
        ("Community", "Python"): seconds(
            lambda: find_community(load("twolevel", **settings), [3, 17])
        ),
        ("Community", "shell"): shell("community", "twolevel", "--seeds", "3", "17", *given),
        ("Community", "page"): page(view="communities", seeds="3,17", seed=1),
        ("Explain", "Python"): seconds(explain),
        ("Explain, with the fit", "page"): page(view="explain", null=0, k=20, seed=2),
        ("Sweep of 6 points", "shell"): shell(
            "sweep", "twolevel", "--vary=eps=0.1:1:6", "-k20", *given
        ),
        ("Sweep of 6 points", "page"): page(
            view="sweep", scan=0, run=1, k=20, across_values="0.1:1:6", up="none", replicates=1
        ),
        ("Export", "shell"): shell(
            "export", "twolevel", "-k20", "-o", folder / "talk.html", *given
        ),
    }
    for job, path in (("Own file", file), ("Votes", votes_file(nodes, folder))):
        times[job, "Python"] = seconds(lambda path=path: spectrum(load(path), k=20))
        times[job, "shell"] = shell("spectrum", path, "-k20")
        times[job, "page"] = on_page(lambda path=path: upload(path))
    return times


def interfaces(chrome):
    with running_server() as server, tempfile.TemporaryDirectory() as folder:
        app = Driver(chrome, server.address).open("source=karate&view=communities")
        find_community(load("karate"), [0])  # so that no job pays for an import
        usual, large = (jobs(nodes, app, server, Path(folder)) for nodes in (6_000, 60_000))
        app.context.close()
    rows = [
        (*job, f"{usual[job]:.2f} s", f"{large[job]:.2f} s", f"{large[job] / usual[job]:.1f}")
        for job in usual
    ]
    print_table(["Job", "Through", "6,000 nodes", "60,000 nodes", "Ratio"], rows)


def million(chrome):
    with running_server() as server, peak_memory(server.process) as peak:
        app, sizes = Driver(chrome, server.address), []
        app.page.set_default_timeout(900_000)
        app.page.on(
            "response",
            lambda r: (
                "api/frame" in r.url and sizes.append(int(r.headers.get("content-length", 0)))
            ),
        )
        steps = {
            "Open, until the first verified ranks": lambda: (
                app.page.goto(f"{server.address}?{urlencode(model(1_000_000))}"),
                app.page.wait_for_selector("[data-panel=ipr] canvas"),
            ),
            "Then, until all of ranks 0-20": app.settled,
            "Change the rank": lambda: app.press("ArrowRight"),
            "Zoom in": lambda: app.zoom("vector", (0, 0), (100_000, 0)),
            "Add a seed": lambda: (
                app.page.evaluate("eigenlens.change({seeds: '77'})"),
                app.settled(),
            ),
            "Change eps from 1 to 0.5": lambda: app.type("eps", "0.5"),
            "The panels below the fold": lambda: app.plot("gallery"),
        }
        print_table(
            ["A million nodes, in the page", "Time"],
            ((s, f"{seconds(do):.1f} s") for s, do in steps.items()),
        )
        print(f"\n{app.headline}. Peak memory of the server: {peak[0]:,.0f} MB.")
        print(f"Largest reply: {max(sizes) / 1e3:,.0f} kB. Faults: {app.faults}")


def cancel(chrome):
    """A dense solve of 10,000 nodes, while a second visitor works on a small graph."""
    with running_server() as server:
        app, other = (Driver(chrome, server.address).open("source=karate") for _ in range(2))
        process = psutil.Process(server.process.pid)
        other.judged()
        alone = seconds(lambda: other.type("k", "21"))
        app.page.evaluate("eigenlens.go({count: '100', size: '100', k: '1999'})")
        app.page.wait_for_timeout(5000)
        # The server's other children are idle workers, which stay.
        solver = max(process.children(), key=lambda child: child.cpu_percent(0.1))
        assert solver.cpu_percent(0.1) > 50
        beside = seconds(lambda: other.type("k", "22"))

        def stop():
            app.click("Cancel")
            while solver.is_running():
                time.sleep(0.01)

        print_table(
            ["`count=100&size=100&k=1999`", "Time"],
            [
                (
                    "From Cancel until the work is gone and the page is back",
                    f"{seconds(stop):.2f} s",
                ),
                ("Another visitor's frame, meanwhile and alone", f"{beside:.2f} s, {alone:.2f} s"),
            ],
        )


if __name__ == "__main__":
    with browser() as opened:
        for part in (interfaces, million, cancel):
            if part.__name__ in (sys.argv[1:] or [part.__name__]):
                part(opened)
