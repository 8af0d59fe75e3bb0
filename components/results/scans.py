"""The scan of a lens's whole spectrum. It is sharpened only while the settings stand still."""

import time
from functools import partial

from ...core.scanning import Scanner, SpectrumScan
from ..lens import Lens
from ..storage.cache import key_of
from .slices import SLICE_SECONDS


def scan_so_far(lens: Lens) -> tuple[SpectrumScan | None, bool]:
    """What is known now, and whether that is all. It does no work."""
    scanner = lens.storage.cache.get(_scanner_call(lens), lens.graph_call)
    return scanner.latest, scanner.finished


def sharpen(lens: Lens) -> bool:
    """Scan for a moment, and say whether work is left."""
    cache, call = lens.storage.cache, _scanner_call(lens)
    until = time.monotonic() + SLICE_SECONDS
    with cache.exclusive((key_of(call), "sharpening")):
        scanner = cache.get(call, lens.graph_call)
        cache.require_room(lens.graph.nbytes + scanner.working_bytes)
        while not scanner.finished and time.monotonic() < until:
            scanner.sharpen()
        cache.put(call, scanner, lens.graph_call)  # its size has changed
    return not scanner.finished


def _scanner_call(lens: Lens) -> partial[Scanner]:
    return partial(Scanner, lens.graph, lens.eps, lens.operator)
