from graphs.command_rules import COMMAND_RULES, CommandRules
from graphs.custom_commands.models import CustomCommand
from graphs.custom_commands.options import rules_of
from graphs.fact_loading import LiveFacts, loads


@loads(COMMAND_RULES)
def command_rules(read: LiveFacts, _about: None) -> CommandRules:
    command = CustomCommand.objects.filter(graph=read.graph_id).first()
    return rules_of(command) if command else CommandRules()
