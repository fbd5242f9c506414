from graphs.custom_commands.models import CustomCommand
from graphs.custom_commands.options import rules_of
from graphs.document.command_rules import CommandRules
from graphs.language.facts import COMMAND_RULES
from graphs.runtime.fact_loading import LiveFacts, loads


@loads(COMMAND_RULES)
def command_rules(read: LiveFacts, _about: None) -> CommandRules:
    command = CustomCommand.objects.filter(graph=read.graph_id).first()
    return rules_of(command) if command else CommandRules()
