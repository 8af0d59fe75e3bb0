"""Localization over a grid of settings: plan -> rows -> table, file or summary."""

from .axes import parse_axis, variable_settings
from .checkpoint import sweep_to_file
from .couplings import CouplingScan, Crossing, scan_couplings
from .measurements import MEASURES, Row
from .plan import Plan, plan_sweep
from .ranges import parse_band, parse_values
from .results_csv import read_table, table_bytes
from .size_curves import CriticalCoupling, critical_coupling
from .summary import Summary, summarize
from .workers import local_cores, run_sweep

__all__ = [
    "MEASURES",
    "CouplingScan",
    "CriticalCoupling",
    "Crossing",
    "Plan",
    "Row",
    "Summary",
    "critical_coupling",
    "local_cores",
    "parse_axis",
    "parse_band",
    "parse_values",
    "plan_sweep",
    "read_table",
    "run_sweep",
    "scan_couplings",
    "summarize",
    "sweep_to_file",
    "table_bytes",
    "variable_settings",
]
