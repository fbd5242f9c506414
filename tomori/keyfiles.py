import secrets
from pathlib import Path

from filelock import FileLock


def key_from_file(path: Path) -> str:
    """Read a key from the data folder, making it on first use."""
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            path.touch(mode=0o600)
            path.write_text(secrets.token_urlsafe(48))
        return path.read_text().strip()
