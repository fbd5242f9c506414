"""schemathesis sends each described route what the description allows, and what it does not.

FUZZ_EXAMPLES=500 searches for longer, and from a new seed.
"""

import json
import os

import pytest
import schemathesis
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections, transaction
from drf_spectacular.generators import SchemaGenerator
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tomori.teams.tokens import create_token

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "0"))


@pytest.fixture
def site_in_this_thread(things):
    """The test's transaction has to outlive each request."""
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    yield WSGIHandler()
    for signal in (request_started, request_finished):
        signal.connect(close_old_connections)


@pytest.mark.timeout(0 if EXAMPLES else 180)
def test_no_request_ends_in_a_server_error(site_in_this_thread, things, owner):
    schema = schemathesis.openapi.from_dict(
        json.loads(json.dumps(SchemaGenerator().get_schema(public=True), default=str))
    )
    headers, crashes = {"Authorization": f"Token {create_token(owner, name='fuzz')}"}, {}
    operations = [result.ok() for result in schema.get_all_operations()]
    assert len(operations) > 40

    for operation in operations:
        modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @given(case=st.one_of(modes), real_ids=st.integers(0, 5))
        @settings(
            max_examples=EXAMPLES or 8,
            derandomize=not EXAMPLES,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        def send(case, real_ids):
            # Made-up ids would nearly always stop at a 404.
            if real_ids != 5 and case.path_parameters:
                case.path_parameters = {name: things[name] for name in case.path_parameters}
            with transaction.atomic():
                response = case.call(app=site_in_this_thread, headers=headers)
                transaction.set_rollback(True)
            if response.status_code >= 500 or response.status_code == 401:
                crashes[case.operation.label] = (response.status_code, case.path_parameters, case.query, case.body)

        send()
    assert not crashes, "\n".join(map(str, crashes.items()))
