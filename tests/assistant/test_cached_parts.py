import json

from memory.chat.models import ChatSettings
from tests.support.endpoint import says

KEY = "sk-Abcdefghijklmnop1234567890"


def test_the_schema_follows_a_renamed_role_and_masks_a_key_in_its_name(talk, llm, server):
    llm.otherwise = says("Hello.")
    talk.ask()
    assert '"Veteran"' in json.dumps(llm.requests[-1]["response_format"])

    server.roles.filter(name="Veteran").update(name=f"Keeper {KEY}")
    talk.ask()
    schema = json.dumps(llm.requests[-1]["response_format"], ensure_ascii=False)
    assert '"Keeper ••••"' in schema
    assert '"Veteran"' not in schema


def test_the_prompt_follows_a_change_to_another_servers_settings(talk, llm, team):
    llm.otherwise = says("Hello.")
    other = team.servers.create(pk=10**18, name="Annex")
    talk.ask()
    assert '"daily_quota":7' not in llm.prompt(-1)

    ChatSettings.objects.create(server=other, daily_quota=7)
    talk.ask()
    assert '"daily_quota":7' in llm.prompt(-1)
