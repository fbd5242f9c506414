from importlib import import_module

from django.apps import apps

from graphs.models import GraphVersion
from graphs.runtime import live_graphs
from tests.support.cards import reply
from tests.support.commands import option


def test_a_stored_comparison_with_a_placeholder_still_compares_with_that_text(api, commands, use):
    cards = [("compare", {"value": "word", "test": "=", "to": "x"}), reply("same"), reply("other")]
    command = commands.add_graph("is", *cards, links=["c1 next c2", "c2 yes c3", "c2 no c4"], options=[option("word")])
    version, text = GraphVersion.objects.latest("pk"), 'Level {level} "{what}" \\n'
    version.document["cards"][1]["fields"]["to"] = text
    version.save()

    import_module("graphs.migrations.0010_keep_compared_text_literal").quote_compared_texts(apps, None)

    live_graphs._parsed.cache_clear()
    assert [use(command, word=each) for each in (text, text.replace("{level}", "0"))] == ["same", "other"]
    assert api.put(f"graphs/{command['graph']}/", commands.graph_of(command)).status_code == 200
