"""Secret keys that outlast a restart."""

import secrets
from contextlib import suppress
from pathlib import Path

from ...core.writing import write_whole

KEY_BYTES = 32


def fresh_key() -> bytes:
    return secrets.token_bytes(KEY_BYTES)


def kept_key(path: Path) -> bytes:
    """The key in this file, which only its user can read. A missing or damaged one is made anew."""
    with suppress(FileNotFoundError):
        if len(key := path.read_bytes()) == KEY_BYTES:
            return key
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    path.touch(0o600)
    write_whole(path, key := fresh_key())
    return key
