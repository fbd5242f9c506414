from graphs.levels.models import CatchUp, RoleSync


def stop_role_syncs() -> None:
    """An admin can start it again, with a fresh preview."""
    RoleSync.objects.filter(state=RoleSync.State.RUNNING).update(state=RoleSync.State.STOPPED)


def drop_catch_ups() -> None:
    """They ended after the backup was made, so their rewards have been sent."""
    CatchUp.objects.all().delete()


on_restore = [stop_role_syncs, drop_catch_ups]
