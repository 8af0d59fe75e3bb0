"""From a file's bytes to something that a parser can safely be given."""

import gzip
import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager

from ... import limits
from ...errors import InputError
from ...progress import Cancelled
from ..options import Decisions

# Only these are detected, since a short file is often misjudged among all code pages. The user can
# choose one of the others.
USUAL_ENCODINGS = ("utf_8", "utf_16", "utf_32", "cp1252")
OTHER_ENCODINGS = ("cp1250", "cp1251", "mac_roman", "cp932", "gb18030", "cp949", "utf_16_le")


@contextmanager
def parsing(what: str) -> Iterator[None]:
    """Parsers raise all manner of errors on a damaged file; each becomes an `InputError`."""
    try:
        yield
    except (InputError, Cancelled):
        raise
    except Exception as error:
        cause = " ".join(str(error).split())[:160].rstrip(".") or type(error).__name__
        raise InputError(f"it is not a readable {what} file ({cause}).") from error


def unpacked(data: bytes) -> bytes:
    """The content of a gzip file; any other file as it is."""
    limits.require_within(len(data), limits.UPLOAD_BYTES, "bytes")
    if not data.startswith(b"\x1f\x8b"):
        return data
    # The size is found without keeping the content, so a file past the limit costs no memory.
    with parsing("gzip"), gzip.GzipFile(fileobj=io.BytesIO(data)) as stream:
        if stream.seek(limits.UNPACKED_BYTES + 1) > limits.UNPACKED_BYTES:
            raise InputError(f"it unpacks to more than the limit, {limits.UNPACKED_BYTES:,} bytes.")
        stream.seek(0)
        return stream.read()


def archive(data: bytes) -> zipfile.ZipFile:
    """A zip file, such as an xlsx or npz, whose members are within the limit together."""
    with parsing("xlsx or npz"):
        opened = zipfile.ZipFile(io.BytesIO(data))
    members = opened.infolist()
    # Only with these two methods does zipfile stop at the size that a member declares.
    if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in members):
        raise InputError("it is compressed in an unusual way. Save it again.")
    size = sum(member.file_size for member in members)
    limits.require_within(size, limits.UNPACKED_BYTES, "bytes when unpacked")
    return opened


def decoded(data: bytes, decisions: Decisions) -> str:
    """The text, with every line ending in a line feed."""
    from charset_normalizer import from_bytes

    given = decisions.offer("encoding", USUAL_ENCODINGS + OTHER_ENCODINGS)
    declared = re.match(rb"\s*<\?xml[^>]{0,40} encoding=.([\w-]+)", data)
    usual = [*USUAL_ENCODINGS]
    if declared and not declared[1].lower().startswith(b"utf"):
        usual[-1] = declared[1].decode()
    matches = from_bytes(
        data,
        cp_isolation=[given] if given else usual,
        # The detector scores a table as noise, so it is told never to give up for that reason.
        threshold=100.0,
        preemptive_behaviour=False,
    )
    # Nearly any bytes pass as cp1252, and it may even outscore valid UTF-8.
    match = min(matches, key=lambda match: not match.encoding.startswith("utf"), default=None)
    with parsing("text"):
        if match is None or "\0" in (text := str(match)):
            raise decisions.refuse(
                "encoding", "it is in no known format, or text in another encoding"
            )
    if match.encoding == "cp1252" and not given and not data.isascii():
        decisions.notes.append("The text was read as Western European; if not, set encoding.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def refuse_entities(xml: str) -> None:
    """Entities can expand without bound, and no graph or workbook needs them."""
    if "<!ENTITY" in xml:
        raise InputError("it declares XML entities, which are not read. Save it without them.")
