"""The sizes past which Eigenlens refuses, before it does the work."""

from .errors import InputError

UPLOAD_BYTES = 200 * 2**20
UNPACKED_BYTES = 400 * 2**20
NODES = 5_000_000
EDGES = 50_000_000
BUILT_EDGES = 15_000_000  # A small file can imply many edges, such as all pairs of its voters.
TABLE_COLUMNS = 50_000
TABLE_CELLS = 150_000_000
TABLE_VALUES = 25_000_000  # Each distinct value is held as text while a table is read.
OBSERVATIONS = 200_000  # With many features, every pair of rows is compared.
EIGENPAIRS = 2_000
VECTOR_ENTRIES = 250_000_000  # This many nodes times eigenpairs take 2 GB.
SEEDS = 100
SCENES = 200
TOUR_BYTES = 2**20
SWEEP_POINTS = 100_000
SWEEP_VALUES = 1_000  # The values of all varied settings must fit one cell of a spreadsheet.
EXPLAINED_GROUPS = 1_000
NULL_GRAPHS = 999
NULL_EDGES = 2_000_000


def require_within(
    amount: float, limit: int, what: str, setting: str | None = None, remedy: str = ""
) -> None:
    """Refuse `amount` of `what`, a plural noun, if it is past `limit`."""
    if amount > limit:
        fault = f"That needs {amount:,.0f} {what}; the limit is {limit:,}. {remedy}"
        raise InputError(fault.rstrip(), setting)
