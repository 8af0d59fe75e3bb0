"""The dashboard with ordinary Plotly figures as further panels."""

import numpy as np
import pandas as pd
import plotly.express as px
import plotly.graph_objects as go
from plotly.subplots import make_subplots

from eigenlens.components.cli import main
from eigenlens.components.views import PANELS, VIEWS
from eigenlens.components.views.view import Panel


def entries(lens):
    figure = go.Figure(go.Scatter(y=lens.vector), {"width": 2000})
    return figure.update_layout(title=f"<b>Entries</b> of {lens.rank}")


def express(lens):
    days = pd.date_range("2020-01-01", periods=lens.graph.n)
    table = pd.DataFrame({"day": days, "entry": lens.vector, "up": lens.vector > 0})
    return px.scatter(table, "day", "entry", color="up", marginal_y="violin")


def mixed(lens):
    figure = make_subplots(
        1, 3, specs=[[{"type": kind} for kind in ("xy", "polar", "table")]], subplot_titles=[*"abc"]
    )
    traces = [
        go.Heatmap(z=lens.spectrum.vectors[:9]),
        go.Barpolar(r=lens.spectrum.ipr),
        go.Table(header={"values": ["rank"]}, cells={"values": [[1, 2]]}),
    ]
    return figure.add_traces(traces, rows=1, cols=[1, 2, 3])


def surface(lens):
    return go.Figure(go.Surface(z=np.abs(lens.spectrum.vectors)))


def pie(lens):
    return {"data": [{"type": "pie", "values": [1, 2]}], "layout": {"template": "plotly_dark"}}


if __name__ == "__main__":
    added = [
        Panel(f.__name__, f.__name__.title(), f) for f in (entries, express, mixed, surface, pie)
    ]
    PANELS.update({panel.name: panel for panel in added})
    object.__setattr__(VIEWS["explore"], "below", added)
    main()
