"""The IRS's county-to-county migration tables, where a county's code spans two columns."""

from dataclasses import replace

import numpy as np

from ...counting import counted
from ..contents import Sheets
from ..numerals import numbers
from ..options import Decisions
from ..table import Table

CODES = ("y1_statefips", "y1_countyfips", "y2_statefips", "y2_countyfips")
AMOUNTS = ("n1", "n2", "agi")  # returns, people and income
OLDER_NAMES = dict(  # until 2011
    zip(
        ("state_code_origin", "county_code_origin", "state_code_dest", "county_code_dest",
         "return_num", "exmpt_num", "aggr_agi"),
        (*CODES, *AMOUNTS),
        strict=True,
    )
)  # fmt: skip
LAST_STATE = 56  # higher codes stand for totals, regions and abroad


def county_flows(table: Table, decisions: Decisions) -> Sheets | None:
    """The flows between counties, weighted by people; or None for any other table."""
    names = [name.lower() for name in table.header or (table.row(0) if len(table) else ())]
    names = [OLDER_NAMES.get(name, name) for name in names]
    if not {*CODES, *AMOUNTS} <= set(names):
        return None
    table = table if table.header else table.rows(slice(1, None))
    values = numbers(table, [*map(names.index, (*CODES, "n2"))], "value", decisions, None)
    states, counties, people = values[:, [0, 2]], values[:, [1, 3]], values[:, 4]
    ends = (1000 * states + counties).astype(int)
    real = ((states <= LAST_STATE) & (counties > 0)).all(axis=1)
    kept = real & (ends[:, 0] != ends[:, 1]) & (people >= 0)  # -1 marks a suppressed count
    left = counted(int((~kept).sum()), "row")
    decisions.notes.append(f"Left out: {left} of totals, non-migrants and suppressed flows.")
    codes = np.array([f"{code:05}" for code in ends[kept].ravel()], object).reshape(-1, 2)
    amounts = table.texts[table.cells[kept][:, [*map(names.index, AMOUNTS)]]]
    flows = Table.of_blocks([np.hstack([codes, amounts])], header=("from", "to", *AMOUNTS))
    implied = {"weight_column": "n2", "counties": "yes"}
    return Sheets(replace(flows, lines=table.lines[kept]), implied=implied)
