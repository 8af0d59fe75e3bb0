"""The complete readings that an ambiguous input allows.

Any step of a reading may raise a `Doubt` that lists ways past it. Each way is tried, through any
further doubts. Those that fail are dropped, and the others describe themselves.
"""

from collections.abc import Callable

from ..errors import InputError, PossibleReading
from .options import Doubt, Options, ReadOptions, advice

Describe = Callable[[ReadOptions], str]  # reads the input with these options

MOST_READINGS = 6
MOST_TRIALS = 24
# What a reading's own description leaves unsaid.
REMARKS = {
    "sheet": "from {!r:.40}",
    "header": {"yes": "the first row is a header", "no": "the first row is data"},
    "row_names": {"yes": "the first column names the rows", "no": "the last column has no name"},
    "comments": {"yes": "lines such as #name are comments", "no": "lines such as #name are data"},
    "decimal": {"point": "1.5 is one and a half", "comma": "1,5 is one and a half"},
    "negatives": {"drop": "negative values are dropped", "absolute": "signs are ignored"},
    "strongest": "each node keeps its {} strongest ties",
    "yea": "a yea is {:.40}",
    "nay": "a nay is {:.40}",
}  # fmt: skip


def with_readings(doubt: Doubt, given: Options, describe: Describe) -> InputError:
    """The error that users see. What they have `given` stays in every reading."""
    readings, name = _possible_readings(doubt, given, describe), str(doubt.setting)
    ways = [dict(each.options) for each in readings] or doubt.alternatives
    message = str(doubt)
    if ways and all(way.keys() - given.keys() == {name} for way in ways):
        message += f" {advice(name, (way[name] for way in ways))}"
    elif readings:
        message += " Choose one of its readings."
    error = InputError(message, name, readings)
    for reading in readings:  # a traceback shows these
        error.add_note(f"{reading.description}\n    {reading.options}")
    return error


def _possible_readings(doubt: Doubt, given: Options, describe: Describe) -> list[PossibleReading]:
    found: dict[str, Options] = {}
    waiting, trials = _ways(doubt, given, given), 0
    while waiting and len(found) < MOST_READINGS and trials < MOST_TRIALS:
        options, trials = waiting.pop(0), trials + 1
        try:
            description = describe(ReadOptions(**options))
        except Doubt as further:
            waiting[:0] = _ways(further, options, given)
        except InputError:
            continue
        else:
            remarks = [
                words.format(options[name]) if isinstance(words, str) else words[options[name]]  # type: ignore[index]
                for name, words in REMARKS.items()
                if name in options and name not in given
            ]
            found.setdefault("; ".join([description, *remarks]), options)
    return [PossibleReading(*each) for each in found.items()]


def _ways(doubt: Doubt, options: Options, given: Options) -> list[Options]:
    ways = [options | way for way in doubt.alternatives]
    return [way for way in ways if way != options and way | given == way]
