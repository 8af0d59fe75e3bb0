"""The everyday names: all of `eigenlens.core`, with `places`, `findings`, `figure` and `show`.

>>> import eigenlens as el
>>> el.spectrum(el.load("twolevel"), k=10).transition
5
"""

# Imports are absolute, since pytest also runs this file under the name of the clone's folder.
from typing import TYPE_CHECKING, Any

from eigenlens import core
from eigenlens.core import *  # noqa: F403
from eigenlens.core.findings import findings as findings
from eigenlens.core.nulls import Null as Null
from eigenlens.core.places import places as places

if TYPE_CHECKING:
    from eigenlens.components.notebook import figure as figure
    from eigenlens.components.notebook import show as show
else:
    __all__ = [*core.__all__, "Null", "figure", "findings", "places", "show"]

    def __getattr__(name: str) -> Any:
        """Dash and Plotly are slow to import, so they wait until a picture is asked for."""
        if name not in ("figure", "show"):
            raise AttributeError(f"module 'eigenlens' has no attribute {name!r}")
        from eigenlens.components import notebook

        return getattr(notebook, name)

    def __dir__() -> list[str]:
        return __all__
