"""Telling county FIPS codes from ordinary numbers."""

import re
from collections.abc import Sequence

from ..options import YES_NO, Decisions

# Each state's code, with its name and its highest county number.
STATES = {
    "01": ("Alabama", 133), "02": ("Alaska", 290), "04": ("Arizona", 27), "05": ("Arkansas", 149),
    "06": ("California", 115), "08": ("Colorado", 125), "09": ("Connecticut", 190),
    "10": ("Delaware", 5), "11": ("District of Columbia", 1), "12": ("Florida", 133),
    "13": ("Georgia", 321), "15": ("Hawaii", 9), "16": ("Idaho", 87), "17": ("Illinois", 203),
    "18": ("Indiana", 183), "19": ("Iowa", 197), "20": ("Kansas", 209), "21": ("Kentucky", 239),
    "22": ("Louisiana", 127), "23": ("Maine", 31), "24": ("Maryland", 47),
    "25": ("Massachusetts", 27), "26": ("Michigan", 165), "27": ("Minnesota", 173),
    "28": ("Mississippi", 163), "29": ("Missouri", 229), "30": ("Montana", 111),
    "31": ("Nebraska", 185), "32": ("Nevada", 33), "33": ("New Hampshire", 19),
    "34": ("New Jersey", 41), "35": ("New Mexico", 61), "36": ("New York", 123),
    "37": ("North Carolina", 199), "38": ("North Dakota", 105), "39": ("Ohio", 175),
    "40": ("Oklahoma", 153), "41": ("Oregon", 71), "42": ("Pennsylvania", 133),
    "44": ("Rhode Island", 9), "45": ("South Carolina", 91), "46": ("South Dakota", 137),
    "47": ("Tennessee", 189), "48": ("Texas", 507), "49": ("Utah", 57), "50": ("Vermont", 27),
    "51": ("Virginia", 199), "53": ("Washington", 77), "54": ("West Virginia", 109),
    "55": ("Wisconsin", 141), "56": ("Wyoming", 45), "72": ("Puerto Rico", 153),
}  # fmt: skip
WITH_CITIES = ("24", "29", "32", "51")  # these states have independent cities
CITY_NUMBERS = range(510, 841)
EVEN_NUMBERED = ("02", "12086")  # Alaska's boroughs, and Miami-Dade
FEWEST_CODES = 10  # fewer could fit by chance, unless they are padded or span several states
LEAST_EXISTING = 0.98  # of the codes
LEAST_REGULAR = 0.85  # of the codes: those that are odd, or known to be even


def county_codes(ids: Sequence[str], decisions: Decisions) -> list[str] | None:
    """The ids as five-digit codes, if they are counties."""
    if not all(re.fullmatch("[0-9]{4,5}", name) for name in ids):
        if decisions.given.counties == "yes":
            decisions.offer("counties", YES_NO)
            raise decisions.refuse(
                "counties", "not every id has the 4 or 5 digits of a county code"
            )
        return None
    codes = [name.zfill(5) for name in ids]
    likely = _likely_counties(codes, padded=any(name[0] == "0" for name in ids))
    if decisions.choose("counties", YES_NO, "yes" if likely else "no") == "no":
        return None
    if len(set(codes)) < len(codes):
        raise decisions.refuse("counties", "some ids differ only in a leading zero")
    restored = ", with leading zeros restored" if codes != list(ids) else ""
    decisions.notes.append(f"The ids were read as county FIPS codes{restored}.")
    return codes


def state_of(code: str) -> str:
    return STATES[code[:2]][0] if code[:2] in STATES else code[:2]


def _likely_counties(codes: Sequence[str], padded: bool) -> bool:
    """Whether the codes are counties. Nearly all counties have odd numbers, unlike ordinary ids.

    `padded` says that some id was written with a leading zero.
    """
    possible = regular = 0
    for code in codes:
        state, county = code[:2], int(code[2:])
        city = state in WITH_CITIES and county in CITY_NUMBERS
        exists = city or (state in STATES and 1 <= county <= STATES[state][1])
        possible += exists
        regular += exists and (county % 2 == 1 or city or code.startswith(EVEN_NUMBERED))
    spread = len({code[:2] for code in codes}) > 1 and len({code[2:] for code in codes}) > 2
    enough = padded or spread or len(codes) >= FEWEST_CODES
    return (
        enough and possible >= LEAST_EXISTING * len(codes) and regular >= LEAST_REGULAR * len(codes)
    )
