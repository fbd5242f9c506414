from django.conf import settings
from django.urls import reverse


def public_url() -> str:
    """TOMORI_PUBLIC_URL, or else where `tomori serve` last listened, so that links from the CLI work too."""
    remembered = settings.DATA_DIR / "address"
    return settings.PUBLIC_URL or (remembered.read_text() if remembered.exists() else "http://127.0.0.1:8000")


def remember_address(url: str) -> None:
    (settings.DATA_DIR / "address").write_text(url)


def link_to(route: str, *args: object) -> str:
    return public_url() + reverse(route, args=args)
