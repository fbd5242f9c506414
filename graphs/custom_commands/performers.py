from graphs.custom_commands.models import CustomCommand
from graphs.custom_commands.options import rules_of
from graphs.document.command_rules import CommandRules
from graphs.language.facts import COMMAND_RULES
from graphs.runtime.fact_loading import LiveFacts, loads
from tomori.servers.models import Server


def _rules_by_graph(server: Server) -> dict[int | None, CommandRules]:
    return {each.graph_id: rules_of(each) for each in CustomCommand.objects.filter(server=server).exclude(graph=None)}


@loads(COMMAND_RULES)
def command_rules(read: LiveFacts, _about: None) -> CommandRules:
    return read.configuration.get(_rules_by_graph).get(read.graph_id) or CommandRules()
