"""JSON for the browser, with arrays in Plotly's base64 form."""

import base64
from typing import Any

import numpy as np
import orjson
from plotly.basedatatypes import BaseFigure


def encoded(value: Any) -> bytes:
    return orjson.dumps(value, default=_plain)


def typed(array: np.ndarray) -> tuple[dict[str, str], np.ndarray]:
    """An array's description, and the array itself in at most 32 bits: enough for a screen."""
    dtype = "u1" if array.dtype == np.uint8 else "i4" if array.dtype.kind in "iu" else "f4"
    shape = {"shape": ", ".join(map(str, array.shape))} if array.ndim > 1 else {}
    return {"dtype": dtype, **shape}, array.astype(f"<{dtype}", copy=False)


def _plain(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, BaseFigure):
        return orjson.Fragment(value.to_json())
    if not isinstance(value, np.ndarray):
        raise TypeError(f"cannot send a {type(value).__name__} to the browser")
    kind, array = typed(value)
    return {**kind, "bdata": base64.b64encode(array.tobytes()).decode()}
