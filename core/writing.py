"""Writing a file so that a failure leaves what was there."""

import os
import shutil
from pathlib import Path


def write_whole(path: Path, *pieces: bytes | memoryview) -> None:
    """Replace the file in one step. It keeps its permissions, and a link to it stays a link."""
    if path.exists() and not path.is_file():  # a pipe or a device
        path.write_bytes(b"".join(pieces))
        return
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".eigenlens-{os.urandom(8).hex()}.tmp")
    try:
        draft.touch(0o600 if path.exists() else 0o666, exist_ok=False)
        with draft.open("wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
