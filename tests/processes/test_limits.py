"""Oversized input, sent to a `tomori serve` that may take little more memory than it has at rest."""

import resource

import psutil
import pytest

from tests.support.endpoint import proposes
from tests.support.graphs import graph

HEADROOM = 200 * 2**20
DM = ("send_dm", {"text": "Hi"})


def never_ends(exchange):
    exchange.start_stream()
    while True:
        exchange.chunk(content="x" * 60_000)


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux can cap a running process")
@pytest.mark.not_forked
def test_each_limit_is_refused_by_name_under_a_memory_cap(embedded, tmp_path):
    tomori, path = psutil.Process(embedded.webs[0].pid), f"servers/{embedded.server_id}/reward-graph/"
    conversation = embedded.new_conversation()

    def answer_to(step):
        embedded.model.otherwise = step
        assert embedded.send(conversation) == 202
        return str(embedded.finished(conversation)[-1])

    def refusal_of(method, path, body):
        status, answer = embedded.request(method, path, body)
        assert status == 400
        return str(answer)

    answer_to(proposes())
    cap = tomori.memory_info().data + HEADROOM
    tomori.rlimit(psutil.RLIMIT_DATA, (cap, cap))

    many_links = graph(DM, DM, links=["c1 next c2"] * 50_000)
    assert "500 cards" in refusal_of("PUT", path, {"version": 0, "graph": graph(*[DM] * 30_000, links=[])})
    assert "2,000 links" in refusal_of("PUT", path, {"version": 0, "graph": many_links})
    assert "5 MB" in refusal_of("PUT", path, {"version": 0, "graph": "x" * 300 * 2**20})
    question = {"text": "x" * 4 * 2**20, "server": embedded.server_id, "graph": graph()}
    assert "8000 characters" in refusal_of("POST", f"{conversation}messages/", question)
    assert "200 operations" in answer_to(proposes([{"op": "remove_card", "card": "c1"}] * 20_000))
    assert "4 MB" in answer_to(never_ends)
    assert "MemoryError" not in embedded.webs[0].output()

    for name, size in [("xp.csv", 2**33), ("SKILL.md", 2**33)]:
        with (tmp_path / name).open("wb") as file:
            file.truncate(size)
    (tmp_path / "rows.csv").write_text("id,xp\n" + "".join(f"{10**17 + row},5\n" for row in range(1_000_001)))
    for limit, command in [
        ("200 MB", ["levels", "import", embedded.server_id, "xp.csv"]),
        ("1,000,000 rows", ["levels", "import", embedded.server_id, "rows.csv"]),
        ("1 MB", ["skills", "check", "SKILL.md"]),
    ]:
        process = embedded.installation.start("tomori", *command)
        resource.prlimit(process.pid, resource.RLIMIT_DATA, (2 * HEADROOM, 2 * HEADROOM))
        assert (process.wait(90), limit in process.output()) == (1, True), process.output()
