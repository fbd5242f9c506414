from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from commands.builtin.checking import check
from commands.builtin.members import member_named_in, why
from commands.tools import Command, Context, Result, Toolkit
from graphs.document.graph import Json
from graphs.editor import trial
from graphs.editor.trial_members import person_from
from graphs.engine import runner
from graphs.engine.cleaning import runnable_part
from graphs.engine.narration import graph_in_words
from graphs.language.catalogue import Trigger, card_types
from tomori.core.errors import Refused


def explain(context: Context, arguments: Json) -> Result:
    return Result(
        graph_in_words(context.screen, context.scope),
        "Explain in plain words what members will notice. Leave out the cards' ids, and propose no change.",
    )


def event_schema(context: Context) -> Json:
    """The schema of an event, with only the details that affect this graph."""
    used = {card.type for card in context.screen.cards}
    triggers = [each for name, each in card_types().items() if name in used and issubclass(each, Trigger)]
    properties: Json = {
        "trigger": {"type": "string", "description": "a trigger's type"},
        "level": {"type": "integer"},
        "booster": {"type": "boolean"},
        "member": {"type": "string", "description": "a real one's name"},
    }
    asked_by = {
        "has_role": ("roles", {"type": "array", "items": {"type": "string"}}),
        "in_channel": ("channel", {"type": "string"}),
        "time_in_server": ("time_in_server", {"type": "string", "description": "such as 3d"}),
        "message_matches": ("message", {"type": "string"}),
    }
    properties |= dict(asked for card_type, asked in asked_by.items() if card_type in used)
    cards = runner.compiled(runnable_part(context.screen, context.scope)).cards.values()
    names = {name for card in cards for read in card.names_read.values() for name in read}
    if any("." in name for name in names):
        properties["values"] = {"type": "array", "items": {"type": "string"}, "description": "as member.coins=5"}
    if names & {"now", "today"} or any(card.reads_the_clock for card in cards):
        properties["now"] = {"type": "string", "description": "such as 2030-12-25 18:00"}
    values = [*(name for trigger in triggers for name in trigger.supplies), *context.scope.variables]
    return {"type": "object", "properties": {name: {"type": "string"} for name in values} | properties}


def simulate(context: Context, arguments: Json) -> Result:
    given = {name: value for name, value in arguments.items() if name != "subject" and value not in (None, "")}
    if arguments.get("subject") and not given:
        raise Refused(_("The event could not be read from those words. Call simulate with its details as arguments."))
    if isinstance(given.get("values"), list):
        assignments = (str(each).partition("=") for each in given.pop("values"))
        given |= {name.strip("{} "): value.strip() for name, _equals, value in assignments}
    trigger, name = str(given.pop("trigger", "")), str(given.pop("member", ""))
    member = member_named_in(name, context.saved.server) if name else None
    person = person_from(member, context.saved) if member else None
    told = trial.simulate(context.screen, context.scope, trigger=trigger, given=given, person=person)
    if name and not member:
        told += "\n" + _("No member is called “%(name)s”, so a made-up one was used.") % {"name": name}
    return Result(
        told,
        "This went through the real runner, and nothing was sent. Say which event was tried, what happens, and why.",
        about=[member.account_id] if member else [],
    )


GRAPHS = Toolkit(
    gettext_lazy("Graphs"),
    gettext_lazy("Reads the graph on screen and the run log, to explain the graph, check it and try it out."),
    [
        Command("explain", gettext_lazy("Tells this graph in plain words."), explain),
        Command("check", gettext_lazy("Finds this graph's problems and proposes a fix."), check),
        Command(
            "simulate",
            gettext_lazy("Tries an event on this graph, sending nothing."),
            simulate,
            arguments=event_schema,
        ),
        Command("why", gettext_lazy("Finds why a member did or did not get a reward."), why, subject="their name"),
    ],
)
