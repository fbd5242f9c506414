"""Short ways to write the cards that tests use most."""

BOOSTS = ("boost_started", {})


def put(value, to, **more):
    return "set_value", {"value": value, "to": to, **more}


def append(value, item, **more):
    return "add_to_list", {"value": value, "item": item, **more}


def when(formula):
    return "if", {"formula": formula}


def each(among, **more):
    return "for_each", {"among": among, **more}


def reply(text="ok", **more):
    return "reply", {"text": text, **more}


def post(text, **more):
    return "send_message", {"channel": "levels", "text": text, **more}


def wait(duration):
    return "wait", {"duration": duration}


def give(role="Veteran", **more):
    return "give_role", {"role": role, **more}


def matches(text, **more):
    return "message_matches", {"text": text, **more}


def button(name, **more):
    return {"name": name, "label": name.title(), **more}


def pressed(name, **more):
    return "button_pressed", {"name": name, **more}
