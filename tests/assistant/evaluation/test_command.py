import json
import re
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from tests.support.endpoint import proposes, refuses
from tests.support.graphs import VETERAN_OPERATIONS
from tests.support.processes import ForkedInstallation
from tomori.llm.endpoints import origin_of
from tomori.llm.models import PlatformEndpoint, Usage


def test_the_command_shows_progress_and_figures_and_creates_no_data(tmp_path, endpoint):
    tomori = ForkedInstallation(tmp_path)
    tomori.env |= {"LLM_BASE_URL": endpoint.url, "LLM_MODEL": "usual"}
    endpoint.will(proposes(VETERAN_OPERATIONS), proposes(message="\x1b[2JNo."), proposes(message="Which one?"))
    only = ["veteran-for-boosters", "sem-dm", "which-role"]
    done = tomori.run("assistant", "eval", "--model", "other", "--json", "results.jsonl", "--only", *only)

    assert (done.returncode, done.stderr) == (0, "")
    assert re.findall(r"\[\d/3\] \S+ (\w+)", done.stdout) == ["right", "wrong", "right"]
    assert re.search(r"Right behaviour +2 of 3\n(.*\n)+Valid at attempt 1 +1 of 2\n(.*\n)+Tokens +360 ", done.stdout)
    assert "\x1b" not in done.stdout
    assert {request["model"] for request in endpoint.requests} == {"other"}
    assert [json.loads(line)["name"] for line in (tmp_path / "results.jsonl").read_text().splitlines()] == only
    assert {file.suffix for file in (tmp_path / "data").iterdir()} <= {".key", ".lock"}


def test_a_broken_endpoint_set_in_the_dashboard_gets_its_error_and_no_score(transactional_db, endpoint):
    PlatformEndpoint.objects.create(base_url=endpoint.url, model="m", key="saved", key_origin=origin_of(endpoint.url))
    endpoint.otherwise = refuses("Wrong key", 401)
    with pytest.raises(CommandError, match=r"cannot be scored.*Wrong key"):
        call_command("assistant", "eval", stdout=StringIO())
    assert [headers["Authorization"] for headers in endpoint.headers] == ["Bearer saved"] * 3
    assert (PlatformEndpoint.objects.count(), Usage.objects.count()) == (1, 0)


@pytest.mark.parametrize(("arguments", "message"), [([], "Set LLM_BASE_URL"), (["--only", "de"], "is called de")])
def test_the_command_says_what_is_missing(transactional_db, arguments, message):
    with pytest.raises(CommandError, match=message):
        call_command("assistant", "eval", *arguments)
