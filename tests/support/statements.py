import re

REVISION_CHECK = re.compile(
    r"SELECT \w+\(\w+\(id, revision, mirror_revision\)\)(::text)? "
    r"FROM \(SELECT id, revision, mirror_revision FROM servers_server WHERE id IN \([\d, ]+\) \) AS servers"
)


def is_revision_check(sql):
    """Whether the statement reads servers' revisions, takes no lock and does nothing else."""
    return bool(REVISION_CHECK.fullmatch(sql))
