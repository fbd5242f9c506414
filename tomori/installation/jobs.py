import time

from tomori.core.scheduler import every
from tomori.installation.upgrading import COPY_SUFFIX, sqlite_path

KEEP_COPY_SECONDS = 30 * 24 * 3600


@every(seconds=3600)
def delete_old_database_copies() -> None:
    """A copy still holds what people have erased since."""
    if path := sqlite_path():
        for copy in path.parent.glob(f"{path.name}{COPY_SUFFIX}*"):
            if copy.stat().st_mtime < time.time() - KEEP_COPY_SECONDS:
                copy.unlink(missing_ok=True)
