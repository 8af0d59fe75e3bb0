"""The `eigenlens` command. Each command imports what it needs when it runs, to start quickly."""

import shlex
import sys
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, redirect_stdout

import typer

from ...core.errors import InputError, PossibleReading
from .community_command import community
from .embed_command import audit, embed
from .export_command import export
from .fetch_command import fetch
from .output import remark
from .places_command import places
from .prepare_command import prepare
from .scan_command import scan
from .serve_command import serve
from .spectrum_command import spectrum
from .sweep_command import sweep
from .unmix_command import unmix

COMMANDS = (
    serve,
    places,
    spectrum,
    scan,
    unmix,
    community,
    audit,
    embed,
    export,
    prepare,
    fetch,
    sweep,
)

app = typer.Typer(
    help="See where a graph's eigenvectors localize. With no command, serve the dashboard.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in COMMANDS:
    app.command()(command)


def main(arguments: Sequence[str] | None = None) -> None:
    """Bad input gives the exit status 2 and one line on stderr, with any readings to try."""
    # Their warnings concern parts of a file that are not read, such as its styles.
    warnings.filterwarnings("ignore", module="openpyxl|anndata")
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or words[0] not in ("--help", *(command.__name__ for command in COMMANDS)):
        words.insert(0, "serve")
    try:
        with _whole_output():
            sys.exit(app(words, prog_name="eigenlens", standalone_mode=False))
    except BrokenPipeError:
        sys.exit(1)  # the reader, such as `head`, has had enough
    except InputError as error:
        _refuse(str(error), *_offers(error.readings, words))
    except OSError as error:
        _refuse(str(error))
    except MemoryError:
        _refuse("There is not enough memory for that. Ask for fewer ranks or a smaller graph.")
    except typer.TyperException as error:
        _refuse(f"{error.format_message().rstrip('.')}. See --help.")


@contextmanager
def _whole_output() -> Iterator[None]:
    """Standard output that can print any label, and raises if a write is cut short.

    Python's own drops the rest of a short write when unbuffered, and is cp1252 on Windows.
    """
    plain = sys.__stdout__
    if plain is None or plain is not sys.stdout:  # the caller has its own
        yield
        return
    encoding = plain.encoding if plain.isatty() else "utf-8"
    with (
        open(plain.fileno(), "w", 1, encoding, "backslashreplace", closefd=False) as output,
        redirect_stdout(output),
    ):
        yield


def _offers(readings: Sequence[PossibleReading], words: list[str]) -> Iterator[str]:
    """For each reading, its description as a comment, and the command again with its options."""
    end = words.index("--") if "--" in words else len(words)
    for reading in readings:
        settings = [f"{name}={value}" for name, value in reading.options.items()]
        added = [word for each in settings if each not in words for word in ("--set", each)]
        command = shlex.join(["eigenlens", *words[:end], *added, *words[end:]])
        yield from ("", f"# {reading.description}", command)


def _refuse(message: str, *more: str) -> None:
    for line in (f"eigenlens: {message}", *more):
        remark(line)
    sys.exit(2)
