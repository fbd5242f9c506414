"""Twenty cards that do not exist, to show what the prompt and the schema come to as the catalogue grows."""

NAMES = [
    *("add_reaction", "edit_message", "delete_message", "pin_message", "start_thread", "close_thread", "show_form"),
    *("post_panel", "button_pressed", "menu_chosen", "form_sent", "message_edited", "message_deleted"),
    *("reaction_added", "member_left", "role_gained", "voice_joined", "webhook_called", "time_out", "set_nickname"),
]
# A request that calls for every topic, those of these cards included.
ABOUT_EVERYTHING = (
    "Every Monday, give the top member a random role from a list, count their coins by a formula, take XP, double it, "
    "and add_reaction, show_form, message_edited, role_gained"
)


def declare_more_cards() -> None:
    # Imported here, since the benchmark reads the request above without setting Django up.
    from graphs.document.durations import DurationField
    from graphs.document.fields import ChoiceField, TemplateField
    from graphs.document.server_fields import ChannelField
    from graphs.document.value_fields import FormulaField, WhoField
    from graphs.language.catalogue import Action, card

    for number, name in enumerate(NAMES):
        fields = {
            "__module__": f"made_up.family_{number // 5}",
            "message": FormulaField("Message", help="Such as {message}, or one that a card has stored."),
            "text": TemplateField("Text", max_length=2000, required=number % 2 == 0),
            "channel": ChannelField("Channel", required=False),
            "style": ChoiceField("Style", {f"{name}_{each}": each for each in ("a", "b")}, default=f"{name}_a"),
            "duration": DurationField("For", required=False),
            "who": WhoField(),
        }
        about = "Does one thing with a message, a thread or a member, where the bot is allowed to."
        card(name, label=f"Made up {name}", icon="🧪", help=about)(type(name, (Action,), fields))
