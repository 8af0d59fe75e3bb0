"""The page in Chromium, against a bare canvas, a plain Dash app and a Plotly choropleth."""

import sys
import time
from pathlib import Path
from statistics import median

from browsing import Driver, browser, print_table, running_server

from eigenlens.components.figures.outlines import atlas

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}
P2_VALUES = [round(0.08 + 11 * step % 29 / 100, 2) for step in range(21)]

# Calls `step` in each of 150 animation frames; counts those in which `fresh()` says a new picture.
FRAME_RATE = """async (step, fresh) => {
    let count = 0;
    const start = await new Promise(requestAnimationFrame);
    for (let i = 0; i < 150; i++) {
        step(i);
        await new Promise(requestAnimationFrame);
        count += fresh();
    }
    return 1000 * count / (performance.now() - start);
}"""
BARE_CANVAS = f"""() => {{
    document.body.innerHTML = "<canvas width=1100 height=700></canvas>";
    const ctx = document.querySelector("canvas").getContext("2d");
    const step = (i) => {{ ctx.reset(); ctx.fillRect(5 * i, 100, 50, 50); }};
    return ({FRAME_RATE})(step, () => 1);
}}"""
# One stop a frame: 60 up from the data set's own coupling, or to the end, then down.
DRAG = f"""() => {{
    const slider = document.getElementById("eps");
    let seen = eigenlens.shown.eps, way = 1;
    const step = (i) => {{
        if (i === 60 || slider.value === slider.max) way = -1;
        slider.stepUp(way);
        slider.dispatchEvent(new Event("input", {{bubbles: true}}));
    }};
    return ({FRAME_RATE})(step, () => seen !== (seen = eigenlens.shown.eps));
}}"""
# Milliseconds from `act()` until `done()` holds and the browser has drawn a frame.
TO_PAINT = """async (act, done) => {
    const start = performance.now();
    await act();
    while (!done()) await new Promise((wake) => setTimeout(wake));
    await new Promise((wake) => requestAnimationFrame(() => setTimeout(wake)));
    return performance.now() - start;
}"""
OUR_SLIDER = f"""p2 => ({TO_PAINT})(() => {{
    const slider = document.querySelector("[data-setting=p2] [type=range]");
    slider.value = p2;
    slider.dispatchEvent(new Event("input", {{bubbles: true}}));
}}, eigenlens.settled)"""
PLAIN_SLIDER = f"""p2 => ({TO_PAINT})(() => dash_clientside.set_props("p2", {{value: p2}}),
    () => [...document.querySelectorAll(".js-plotly-plot")].every(p => p.layout.meta === p2))"""
ANY_RANK = f"rank => ({TO_PAINT})(() => eigenlens.change({{rank}}), eigenlens.settled)"
CHOROPLETH = f"""async (features) => {{
    document.body.innerHTML = "<div id=map style='width:630px;height:400px'></div>";
    const z = () => features.map(Math.random), times = [];
    const trace = {{type: "choropleth", geojson: {{type: "FeatureCollection", features}},
        locations: features.map((each) => each.id), z: z()}};
    const world_110m = {{type: "Topology", arcs: [], objects: {{}}}};
    window.PlotlyGeoAssets = {{topojson: {{world_110m}}}};
    await Plotly.newPlot("map", [trace], {{geo: {{visible: false, fitbounds: "locations"}}}});
    for (let i = 0; i < 5; i++) {{
        times.push(await ({TO_PAINT})(() => Plotly.restyle("map", {{z: [z()]}}), () => true));
    }}
    return times;
}}"""


def timed(app, script, arguments):
    times = []
    for argument in arguments:
        times.append(app.page.evaluate(script, argument))
        app.page.wait_for_timeout(150)
    return median(times)


def county_features():
    """The same outlines, as degrees, wound as Plotly needs them."""

    def ring(points):
        x, y = points.T
        clockwise = points if (x[:-1] * y[1:] - x[1:] * y[:-1]).sum() > 0 else points[::-1]
        return (clockwise * [0.05, -0.05]).tolist()

    return [
        {
            "type": "Feature",
            "id": code,
            "geometry": {"type": "Polygon", "coordinates": [ring(max(shape, key=len))]},
        }
        for code, shape in zip(atlas().codes, atlas().shapes, strict=True)
        if len(code) == 5 and code[:2] not in ("02", "15")
    ]


def rows(chrome):
    def versus(name, ours, theirs, unit, baseline):
        return (
            name,
            f"{ours:.0f} {unit}",
            f"{theirs:.0f} {unit}, {baseline}",
            f"{ours / theirs:.2f}",
        )

    blank = chrome.new_page(viewport={"width": 1440, "height": 900})
    bare = blank.evaluate(BARE_CANVAS)
    blank.close()
    drags = {
        "TwoLevel": "source=twolevel",
        "the Senate": "source=senate",
        "Migration": "source=migration",
        "TwoLevel, 12 beads of 150": "beads=E23&count=12&size=150&scaffold=ring",
        "the Senate, 1889-1948, adjacent": "source=senate&first=51&last=80&coupling=adjacent",
    }
    for name, query in drags.items():
        with running_server(**ONE_THREAD) as server:
            app = Driver(chrome, server.address).open(query)
            app.page.wait_for_timeout(1000 * (wait := 5 if name == "Migration" else 1))
            yield versus(
                f"Drag {wait} s after opening: {name}",
                app.page.evaluate(DRAG),
                bare,
                "fps",
                "bare canvas",
            )
            app.open(query).computed_ahead()
            yield versus(
                f"Drag once computed ahead: {name}",
                app.page.evaluate(DRAG),
                bare,
                "fps",
                "bare canvas",
            )
            app.context.close()

    plain_app = [sys.executable, Path(__file__).with_name("plain_app.py")]
    for k in (30, 100):
        with running_server(command=plain_app, **ONE_THREAD) as server:
            app = Driver(chrome, server.address)
            app.page.goto(server.address)
            app.page.wait_for_selector("#spy .hm")
            app.page.evaluate("k => dash_clientside.set_props('k', {data: k})", k)
            app.page.wait_for_timeout(1500)
            plain = timed(app, PLAIN_SLIDER, P2_VALUES)
            app.context.close()
        with running_server(**ONE_THREAD) as server:
            app = Driver(chrome, server.address).open(f"k={k}")
            app.computed_ahead()
            ours = timed(app, OUR_SLIDER, P2_VALUES)
            app.context.close()
        yield versus(f"Structure slider to paint, ranks 0-{k}", ours, plain, "ms", "plain Dash app")

    with running_server(**ONE_THREAD) as server:
        app = Driver(chrome, server.address).open("source=migration")
        app.page.wait_for_timeout(1500)
        ours = timed(app, ANY_RANK, [str(37 * step % 100) for step in range(1, 22)])
        app.open("source=karate").page.wait_for_timeout(1000)
        theirs = median(app.page.evaluate(CHOROPLETH, county_features()))
        app.context.close()
    yield versus("Change of rank: the map and all panels", ours, theirs, "ms", "choropleth restyle")

    waits = []
    for command, drawn in ((plain_app, "#spy .hm"), (None, "[data-panel=ritz] canvas")):
        start = time.perf_counter()
        with running_server(**({"command": command} if command else {})) as server:
            app = Driver(chrome, server.address)
            app.page.goto(server.address)
            app.page.wait_for_selector(drawn)
            waits.append(1000 * (time.perf_counter() - start))
            app.context.close()
    yield versus("From the command to the first plot", waits[1], waits[0], "ms", "plain Dash app")


if __name__ == "__main__":
    with browser() as chrome:
        print_table(["Work", "Eigenlens", "Baseline", "Ratio"], rows(chrome))
