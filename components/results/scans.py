"""The scan of a lens's whole spectrum. It is sharpened only while the settings stand still."""

import time
from functools import partial

from ...core.scanning import Scanner, SpectrumScan
from ..lens import Lens
from ..storage.cache import key_of
from .slices import SLICE_SECONDS


def scan_so_far(lens: Lens) -> tuple[SpectrumScan | None, bool]:
    """The scan as far as it has come, and whether it is finished. This does no work."""
    scanner = _scanner(lens)
    return scanner.latest, scanner.finished


def sharpen(lens: Lens) -> bool:
    """Scan for a moment, and say whether work is left."""
    cache, call = lens.storage.cache, _scanner_call(lens)
    until = time.monotonic() + SLICE_SECONDS
    with cache.exclusive((key_of(call), "sharpening")):
        if (scanner := _scanner(lens)).finished:
            return False
        cache.require_room(lens.graph.nbytes + scanner.working_bytes)
        while not scanner.finished and time.monotonic() < until:
            scanner.sharpen()
        cache.put(call, scanner, lens.graph_call)  # its size has changed
    if scanner.finished:
        lens.storage.archive.write(lens.entry(call), scanner)
    return not scanner.finished


def _scanner(lens: Lens) -> Scanner:
    """The scanner in memory, or else a finished one from the disk, or else a new one."""
    call = _scanner_call(lens)

    def obtain() -> Scanner:
        found = lens.storage.archive.read(lens.entry(call))
        return found[0] if found else call()

    return lens.storage.cache.get(call, lens.graph_call, obtain)


def _scanner_call(lens: Lens) -> partial[Scanner]:
    return partial(Scanner, lens.graph, lens.eps, lens.operator)
