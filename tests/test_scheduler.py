from graphs.levels.jobs import advance_role_syncs, prune_marks
from graphs.levels.models import RoleSync
from tomori.core import scheduler


def test_one_statement_finds_the_jobs_that_have_work(server, django_assert_num_queries):
    scheduler.Scheduler()
    jobs = [prune_marks, *scheduler._needed_rows]
    with django_assert_num_queries(1):
        assert scheduler.jobs_with_work(jobs) == [prune_marks]
    RoleSync.objects.create(server=server, rewards_fingerprint=0, total=1)
    assert scheduler.jobs_with_work(jobs) == [prune_marks, advance_role_syncs]
