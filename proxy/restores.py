from proxy.models import Hold, Lookup


def end_waits() -> None:
    """Otherwise these messages would be answered now, however old they are."""
    Hold.objects.filter(state=Hold.State.WAITING).update(state=Hold.State.DELETED, message="")
    Lookup.objects.all().delete()


on_restore = [end_waits]
