"""Where the files that the page needs are installed."""

from importlib.resources import files
from pathlib import Path

ASSETS = Path(__file__).parents[1] / "assets"


def plotly_script() -> Path:
    return Path(str(files("plotly"))) / "package_data" / "plotly.min.js"
