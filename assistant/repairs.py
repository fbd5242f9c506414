"""What a model is told about a refused proposal.

Problems are worded for the editor, so they are reworded for the model.
"""

import json

from assistant.compact import operation_for_model
from assistant.models import Proposal
from assistant.pages import SUGGEST_PAGE
from graphs.document.graph import Json
from graphs.document.scope import Scope
from tomori.core.text import shorten

MAX_PROBLEMS = 20
REPAIR = "Read the request again, and send the whole corrected answer. If it cannot be done, say so and ask."
NOT_GIVABLE = "Only those under roles can be given or taken. Tell the person, and do not use another in its place."
ADVICE = {
    "bad_formula": "Write a formula such as max({member.points} - 5, 0), with text in single quotes.",
    "wrong_type": "Change the formula to give that type. A stored value keeps its type: for another, use a new name.",
    "unknown_placeholder": "Use one of those names, leave the field out, or set the name with set_value first. To keep "
    "a value between events, call it member.x or server.x.",
    "no_member": 'Add for_each before this card, link it after "each", and put the name that it gives in "who" and '
    "in place of {member}.",
    "name_taken": "Store it under another name. XP changes only by grant_xp and take_xp.",
    "too_many_values": "Use a value that the server already has.",
    "unknown_port": 'Name one of those in "after", as "ref.port". Disconnect the links of a case that you removed.',
    "no_reply": 'Add a reply card with "after" set to that card and port. After for_each, use its port "next".',
    "late_reply": 'Leave out "private", or use send_dm.',
    "no_channel": "Use send_dm or send_message in its place.",
    "unhandled": "Add that trigger with the same name, and the cards that follow it.",
    "no_message": 'Set "save_as" on the card that sends the message, and put that name in "message".',
    "late_form": "Link show_form straight after the trigger, with no reply. Reply after form_submitted.",
    "missing_permission": "Tell the person what the bot needs, and send no operations.",
    "already_held": "That has_role is wrong. Leave it out, or use the condition that the request names.",
    "unreachable": 'Set its "after" to the card that it follows, and begin each path with a trigger.',
    "dead_end": 'A condition comes before the action that depends on it: put the action after its "yes".',
    "cycle": "To repeat cards, use for_each or schedule.",
    "wrong_kind": f"That card belongs in another graph. Send {SUGGEST_PAGE} in its place.",
    "managed_role": NOT_GIVABLE,
    "role_above_bot": NOT_GIVABLE,
}
ABOUT_LINKS = {"missing_card", "unknown_port", "duplicate_link", "link_to_trigger", "cycle"}
FOR_ALLOWED_LIST = "Set this field to a list of the names that the person allows. If they named none, ask."
FOR_NO_PORT = (
    'Only a condition has "yes" and "no". Add the condition that the request names straight after the trigger, and '
    'put each action after its "yes" or its "no".'
)
FOR_WHO = '"who" is the name of an option or value that holds a member. Leave it out for the event\'s own member.'
FOR_MISSING_OPTION = f'You cannot add an option: for that, send {SUGGEST_PAGE} with "command_settings".'


def refusal(proposal: Proposal, scope: Scope) -> str:
    operations = [operation_for_model(each, proposal.card_types, scope) for each in proposal.operations]
    problems = proposal.problems[:MAX_PROBLEMS]
    advice = dict.fromkeys(line for problem in problems for line in _advice(problem, operations, scope))
    lines = [_problem_line(problem, operations) for problem in problems]
    return "\n".join(["That was refused, and none of it was kept:", *lines, *advice, REPAIR])


def _advice(problem: Json, operations: list[Json], scope: Scope) -> list[str]:
    code, field = problem["code"], problem["field"] or ""
    if code == "required" and field.startswith("allowed_"):
        return [FOR_ALLOWED_LIST]
    ports = {each.get("port") for each in operations if each.get("from") == problem["card"]}
    if code == "unknown_port" and "no" in ports:
        return [FOR_NO_PORT]
    advice = FOR_WHO if field == "who" and code != "no_member" else ADVICE.get(code, "")
    may_lack_option = code == "unknown_placeholder" and scope.kind == "command"
    return list(filter(None, [advice, FOR_MISSING_OPTION if may_lack_option else ""]))


def _problem_line(problem: Json, operations: list[Json]) -> str:
    card = problem["card"]
    # Each "after" is stored as a connect. Shown one that it did not write, a small model copies it.
    is_about_a_link = problem["code"] in ABOUT_LINKS
    keys = ("ref", "card", "from", "to") if is_about_a_link else ("ref", "card")
    causes = [each for each in operations if card and card in map(each.get, keys)]
    place = " ".join(filter(None, [card, problem["field"]]))
    caused_by = f" Caused by: {shorten(json.dumps(causes, ensure_ascii=False), 1000)}" if causes else ""
    return f"- {place}{': ' if place else ''}{problem['message']}{caused_by}"
