from collections.abc import Iterator

from tomori.installation.notices import missing_token_text, token_is_missing
from tomori.installation.passphrase import has_passphrase
from tomori.ops.doctor import Finding


def check_backups() -> Iterator[Finding]:
    if has_passphrase():
        yield Finding("Backup passphrase", "ok", "It is set, so backups hold a locked copy of the encryption key.")
    else:
        text = "None is set, so a backup lacks the encryption key. Run `tomori backup-passphrase`."
        yield Finding("Backup passphrase", "off", text)


def check_servers() -> Iterator[Finding]:
    if token_is_missing():
        yield Finding("Servers", "failed", missing_token_text())


checkups = [check_backups, check_servers]
