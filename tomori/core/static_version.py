import hashlib
from collections.abc import Iterable
from pathlib import Path


def files_version(paths: Iterable[Path]) -> str:
    """From their content, so that it is the same on every machine of an installation."""
    digest = hashlib.sha256()
    for path in sorted(paths):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]
