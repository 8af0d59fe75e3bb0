"""The complete readings that an ambiguous input allows.

Any step of a reading may raise a `Doubt` that lists ways past it. Each way is tried, through any
further doubts. Those that fail are dropped, and the others describe themselves.
"""

from collections import deque
from collections.abc import Callable, Iterator

from ..errors import InputError, PossibleReading
from .options import Doubt, Options, ReadOptions, advice

Describe = Callable[[ReadOptions], str]  # reads the input with these options

CHOOSE = "Choose one of its readings, or say what each column holds: in options, or on the page."
MOST_READINGS = 6
MOST_TRIALS = 40
# Words for the options that a reading's own description does not mention.
REMARKS = {
    "sheet": "from {!r:.40}",
    "header": {"yes": "the first row is a header", "no": "the first row is data"},
    "row_names": {"yes": "the first column names the rows", "no": "the last column has no name"},
    "comments": {"yes": "lines such as #name are comments", "no": "lines such as #name are data"},
    "decimal": {"point": "1.5 is one and a half", "comma": "1,5 is one and a half"},
    "negatives": {"drop": "negative values are dropped", "absolute": "signs are ignored",
                  "keep": "signs are kept, and the matrix is solved as it is"},
    "links": "links give a node's {}",
    "layer_coupling": "a node's copies are joined in {} layers",
    "strongest": "each node keeps its {} strongest ties",
    "yea": "a yea is {:.40}",
    "nay": "a nay is {:.40}",
    "abstain": "an abstention is {:.40}",
}  # fmt: skip


def with_readings(doubt: Doubt, given: Options, describe: Describe) -> InputError:
    """The error that users see for a doubt. Every reading in it keeps the options `given`."""
    readings, name = _possible_readings(doubt, given, describe), str(doubt.setting)
    ways = [dict(each.options) for each in readings] or doubt.alternatives
    message = str(doubt)
    if ways and all(way.keys() - given.keys() == {name} for way in ways):
        message += f" {advice(name, (way[name] for way in ways))}"
    elif readings:
        message += f" {CHOOSE}"
    error = InputError(message, name, readings)
    for reading in readings:  # a traceback shows these
        error.add_note(f"{reading.description}\n    {reading.options}")
    return error


def _possible_readings(doubt: Doubt, given: Options, describe: Describe) -> list[PossibleReading]:
    """The readings that work. The doubt's alternatives take turns, so none crowds out the rest."""
    searches = deque(enumerate(_trials(way, given, describe) for way in _ways(doubt, given, given)))
    found: dict[str, tuple[int, PossibleReading]] = {}
    for _ in range(MOST_TRIALS):
        if not searches or len(found) == MOST_READINGS:
            break
        way, search = searches[0]
        if (reading := next(search, False)) is False:
            searches.popleft()
        elif isinstance(reading, PossibleReading):
            found.setdefault(reading.description, (way, reading))
            searches.rotate(-1)
    return [reading for _, reading in sorted(found.values(), key=lambda each: each[0])]


def _trials(way: Options, given: Options, describe: Describe) -> Iterator[PossibleReading | None]:
    """Try one alternative, and those of any further doubts. A trial that fails yields None."""
    waiting = [way]
    while waiting:
        options, reading = waiting.pop(0), None
        try:
            description = describe(ReadOptions(**options))
        except Doubt as further:
            waiting[:0] = _ways(further, options, given)
        except InputError:
            pass
        else:
            remarks = [
                words.format(options[name]) if isinstance(words, str) else words[options[name]]  # type: ignore[index]
                for name, words in REMARKS.items()
                if name in options and name not in given
            ]
            reading = PossibleReading("; ".join([description, *remarks]), options)
        yield reading


def _ways(doubt: Doubt, options: Options, given: Options) -> list[Options]:
    """The options with each of the doubt's alternatives, if it is new and overrules no `given`."""
    ways = [options | way for way in doubt.alternatives]
    return [way for way in ways if way != options and way | given == way]
