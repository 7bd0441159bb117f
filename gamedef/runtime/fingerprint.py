"""Tells one copy of gamedef from another, which the version number does not."""

import hashlib
from pathlib import Path

_CODE_SUFFIXES = {".py", ".lark", ".json", ".yaml"}


def fingerprint(package: Path) -> str:
    """A digest of the code, the same for a clone and a wheel on any system."""
    digest = hashlib.sha256()
    for parts in sorted(path.relative_to(package).parts for path in package.rglob("*")):
        path = package.joinpath(*parts)
        # Only a wheel has `definitions`, and a worker is sent its game. Editors and macOS leave hidden files.
        is_foreign = parts[0] == "definitions" or any(part.startswith(".") for part in parts)
        if path.suffix in _CODE_SUFFIXES and not is_foreign:
            digest.update(repr((parts, path.read_bytes().replace(b"\r\n", b"\n"))).encode())
    return digest.hexdigest()[:12]


# Taken once, since a worker goes on running the code that it has imported, whatever is installed afterwards.
FINGERPRINT = fingerprint(Path(__file__).parents[1])
