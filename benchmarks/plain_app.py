"""The baseline: TwoLevel in a plain Dash app, with one callback, eigsh and four figures."""

import sys

import numpy as np
import plotly.graph_objects as go
import waitress
from dash import Dash, Input, Output, dcc, html
from scipy import sparse
from scipy.sparse.linalg import eigsh

from eigenlens.core import load

PLOTS = ("ipr", "vector", "csl", "spy")

app = Dash(__name__)
app.layout = html.Div(
    [
        dcc.Slider(0, 1, 0.01, value=0.2, id="p2"),
        dcc.Store("k", data=30),
        *(
            dcc.Graph(name, style={"width": "48%", "height": 400, "float": "left"})
            for name in PLOTS
        ),
    ]
)


@app.callback([Output(name, "figure") for name in PLOTS], Input("p2", "value"), Input("k", "data"))
def draw(p2, k):
    weights = load("twolevel", p2=p2).weights()
    scale = sparse.diags_array(weights.sum(axis=1) ** -0.5)
    vectors = scale @ eigsh(scale @ weights @ scale, k + 1, which="LA")[1][:, ::-1]
    vectors /= np.linalg.norm(vectors, axis=0)
    traces = (
        go.Scatter(y=(vectors**4).sum(axis=0), mode="markers"),
        go.Scatter(y=vectors[:, 5], mode="markers"),
        go.Bar(y=vectors[:, 5] ** 2),
        go.Heatmap(z=weights.toarray().astype(np.uint8)),
    )
    return [go.Figure(trace, {"meta": p2}) for trace in traces]


if __name__ == "__main__":
    server = waitress.create_server(app.server, host="127.0.0.1", port=int(sys.argv[-1]))
    print(f"http://127.0.0.1:{server.effective_port}/", flush=True)
    server.run()
