import secrets
from contextlib import suppress
from pathlib import Path

from filelock import FileLock


def key_from_file(path: Path) -> str:
    """Read a key from the data folder, making it on first use."""
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            write_key(path, secrets.token_urlsafe(48))
        # A key file that was copied in by hand is usually readable by everyone.
        _owner_only(path)
        return path.read_text().strip()


def write_key(path: Path, key: str) -> None:
    """A crash leaves the old key or the new one, never an empty file."""
    if not path.exists() or path.read_text().strip() != key:
        partial = path.with_suffix(".partial")
        partial.touch(mode=0o600)
        partial.write_text(key)
        partial.replace(path)


def keep_private(database: Path, data_dir: Path) -> None:
    """Other users may be able to open the data folder. SQLite gives its side files the same mode as the database."""
    for path in (database, Path(f"{database}-wal"), Path(f"{database}-shm"), data_dir / "sandbox.json"):
        _owner_only(path)


def _owner_only(path: Path) -> None:
    # It may be missing, another user's, or mounted read-only.
    with suppress(OSError):
        if path.stat().st_mode & 0o077:
            path.chmod(0o600)
