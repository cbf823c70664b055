"""Machine code on disk, one file per program and fingerprint.

A file is the format's name, a SHA-256 of the code, and the code. It appears by an atomic
rename, so several processes can compile at once, and one that is damaged counts as missing.
"""

import contextlib
import hashlib
import os
import sys
import tempfile
from pathlib import Path

import platformdirs

_FORMAT = b"tabletop-envs machine code 1\n"
_DIGEST_SIZE = hashlib.sha256().digest_size
#: Files kept per program, so that switching between checkouts or machines stays warm.
_KEPT = 12


def cache_folder() -> Path:
    chosen = os.environ.get("TABLETOP_CACHE_DIR")
    return Path(chosen) if chosen else platformdirs.user_cache_path("tabletop-envs")


def read(name: str, key: str) -> bytes | None:
    try:
        content = _path(name, key).read_bytes()
    except OSError:
        return None
    code = content[len(_FORMAT) + _DIGEST_SIZE :]
    if content != _sealed(key, code):
        return None
    with contextlib.suppress(OSError):
        _path(name, key).touch()
    return code


def write(name: str, key: str, code: bytes) -> None:
    path = _path(name, key)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, path.name)
            draft.write_bytes(_sealed(key, code))
            draft.replace(path)
    except OSError as error:
        print(
            f"Cannot keep the compiled code ({error}). Set TABLETOP_CACHE_DIR to a writable"
            " folder, or every process will compile it again.",
            file=sys.stderr,
        )
        return
    with contextlib.suppress(OSError):  # another process may be tidying too
        files = sorted(path.parent.glob("*.code"), key=lambda file: file.stat().st_mtime)
        for file in files[:-_KEPT]:
            file.unlink()


def _path(name: str, key: str) -> Path:
    return cache_folder() / name.replace(" ", "-") / f"{key[:32]}.code"


def _sealed(key: str, code: bytes) -> bytes:
    return _FORMAT + hashlib.sha256(key.encode() + code).digest() + code
