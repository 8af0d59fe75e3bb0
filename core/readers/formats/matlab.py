"""A program that turns the MATLAB file on its input into an npz file on its output.

SciPy's compiled reader trusts the sizes in a file, and a damaged one can crash it. So it runs in
this process of its own, which imports nothing from the package.
"""

import io
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import sparse
from scipy.io import loadmat


def _arrays(name: str, value: Any) -> Iterator[tuple[str, np.ndarray]]:
    """The matrices in a variable, which may be a struct such as SuiteSparse's Problem."""
    if sparse.issparse(value):
        value = sparse.csc_array(value)
        yield f"{name}/format", np.array("csc")
        for part in ("data", "indices", "indptr", "shape"):
            yield f"{name}/{part}", np.asarray(getattr(value, part))
    elif isinstance(value, np.ndarray) and value.dtype.names and value.size == 1:
        for field in value.dtype.names:
            yield from _arrays(f"{name}.{field}", value[field].item())
    elif isinstance(value, np.ndarray) and value.dtype.kind in "biufc":
        yield name, value


def main(most_bytes: int) -> None:
    data = sys.stdin.buffer.read()
    if sys.platform == "linux":
        import resource

        with open("/proc/self/statm") as status:  # noqa: PTH123
            cap = int(status.read().split()[0]) * resource.getpagesize() + 3 * most_bytes
        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        resource.setrlimit(resource.RLIMIT_AS, (cap if hard < 0 else min(cap, hard), hard))
    variables = loadmat(io.BytesIO(data))
    named = [(name, value) for name, value in variables.items() if not name.startswith("__")]
    output = io.BytesIO()
    arrays: dict[str, Any] = {f"/{k}": v for pair in named for k, v in _arrays(*pair)}
    # Names start with a slash, or a variable called "file" would clash with that argument of savez.
    np.savez(output, **arrays)
    sys.stdout.buffer.write(output.getbuffer())


if __name__ == "__main__":
    main(int(sys.argv[1]))
