import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO


@contextmanager
def atomic_file(path: Path) -> Iterator[IO[bytes]]:
    """A file that only its owner can read.

    Where the system allows, it gets its name only when complete, so a kill leaves nothing.
    """
    descriptor = None
    with suppress(AttributeError, OSError):
        descriptor = os.open(path.parent, os.O_TMPFILE | os.O_RDWR, 0o600)
    # Removes what a killed backup left on a system that has no unnamed files.
    for stale in path.parent.iterdir():
        if stale.name.startswith(f"{path.name}.") and stale.suffix == ".partial":
            stale.unlink(missing_ok=True)
    with _named(path) if descriptor is None else _unnamed(path, descriptor) as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


@contextmanager
def _unnamed(path: Path, descriptor: int) -> Iterator[IO[bytes]]:
    with os.fdopen(descriptor, "w+b") as file:
        yield file
        # Python follows the link in /proc only when it is also given a folder's descriptor, which it then ignores.
        os.link(f"/proc/self/fd/{descriptor}", path, src_dir_fd=descriptor, follow_symlinks=True)


@contextmanager
def _named(path: Path) -> Iterator[IO[bytes]]:
    with NamedTemporaryFile(dir=path.parent, prefix=f"{path.name}.", suffix=".partial", delete=False) as file:
        try:
            yield file
            file.close()
            Path(file.name).rename(path)
        finally:
            Path(file.name).unlink(missing_ok=True)
