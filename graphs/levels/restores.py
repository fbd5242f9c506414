from graphs.levels.models import RoleSync


def stop_role_syncs() -> None:
    """An admin can start it again, with a fresh preview."""
    RoleSync.objects.filter(state=RoleSync.State.RUNNING).update(state=RoleSync.State.STOPPED)


on_restore = [stop_role_syncs]
