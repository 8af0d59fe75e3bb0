"""Telling county FIPS codes from ordinary numbers."""

import re
from collections.abc import Sequence

from ..sources.counties import STATE_NAMES
from .options import YES_NO, Decisions

# Each state's code, with its abbreviation and its highest county number.
STATES = {
    "01": ("AL", 133), "02": ("AK", 290), "04": ("AZ", 27), "05": ("AR", 149), "06": ("CA", 115),
    "08": ("CO", 125), "09": ("CT", 190), "10": ("DE", 5), "11": ("DC", 1), "12": ("FL", 133),
    "13": ("GA", 321), "15": ("HI", 9), "16": ("ID", 87), "17": ("IL", 203), "18": ("IN", 183),
    "19": ("IA", 197), "20": ("KS", 209), "21": ("KY", 239), "22": ("LA", 127), "23": ("ME", 31),
    "24": ("MD", 47), "25": ("MA", 27), "26": ("MI", 165), "27": ("MN", 173), "28": ("MS", 163),
    "29": ("MO", 229), "30": ("MT", 111), "31": ("NE", 185), "32": ("NV", 33), "33": ("NH", 19),
    "34": ("NJ", 41), "35": ("NM", 61), "36": ("NY", 123), "37": ("NC", 199), "38": ("ND", 105),
    "39": ("OH", 175), "40": ("OK", 153), "41": ("OR", 71), "42": ("PA", 133), "44": ("RI", 9),
    "45": ("SC", 91), "46": ("SD", 137), "47": ("TN", 189), "48": ("TX", 507), "49": ("UT", 57),
    "50": ("VT", 27), "51": ("VA", 199), "53": ("WA", 77), "54": ("WV", 109), "55": ("WI", 141),
    "56": ("WY", 45), "72": ("PR", 153),
}  # fmt: skip
WITH_CITIES = ("24", "29", "32", "51")  # independent cities are numbered from 510 to 840
OFF_THE_MAP = {"AK": "Alaska", "HI": "Hawaii", "PR": "Puerto Rico"}


def county_codes(ids: Sequence[str], decisions: Decisions) -> list[str] | None:
    """The ids as five-digit codes, if they are counties."""
    if not all(re.fullmatch("[0-9]{4,5}", name) for name in ids):
        if decisions.given.counties == "yes":
            decisions.offer("counties", YES_NO)
            raise decisions.ask("counties", "not every id has the 4 or 5 digits of a county code")
        return None
    codes = [name.zfill(5) for name in ids]
    likely = _likely_counties(codes, padded=any(name[0] == "0" for name in ids))
    if decisions.choose("counties", YES_NO, "yes" if likely else "no") == "no":
        return None
    if len(set(codes)) < len(codes):
        raise decisions.ask("counties", "some ids differ only in a leading zero")
    restored = ", with leading zeros restored" if codes != list(ids) else ""
    decisions.notes.append(f"The ids were read as county FIPS codes{restored}.")
    return codes


def state_of(code: str) -> str:
    state = STATES[code[:2]][0] if code[:2] in STATES else code[:2]
    return STATE_NAMES.get(state) or OFF_THE_MAP.get(state, state)


def _likely_counties(codes: Sequence[str], padded: bool) -> bool:
    """Counties have odd numbers, but for a few; ordinary ids are as often even."""
    possible = regular = 0
    for code in codes:
        state, county = code[:2], int(code[2:])
        city = state in WITH_CITIES and 510 <= county <= 840
        exists = city or (state in STATES and 1 <= county <= STATES[state][1])
        possible += exists
        regular += exists and (county % 2 == 1 or city or state == "02" or code == "12086")
    spread = len({code[:2] for code in codes}) > 1 and len({code[2:] for code in codes}) > 2
    enough = padded or spread or len(codes) >= 10
    return enough and possible >= 0.98 * len(codes) and regular >= 0.85 * len(codes)
