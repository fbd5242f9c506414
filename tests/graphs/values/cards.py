"""Short ways to write the cards that these tests use most."""

BOOSTS = ("boost_started", {})


def put(value, to, **more):
    return "set_value", {"value": value, "to": to, **more}


def append(value, item, **more):
    return "add_to_list", {"value": value, "item": item, **more}


def when(formula):
    return "if", {"formula": formula}


def each(among, **more):
    return "for_each", {"among": among, **more}


def reply(text="ok"):
    return "reply", {"text": text}


def post(text, **more):
    return "send_message", {"channel": "levels", "text": text, **more}


def wait(duration):
    return "wait", {"duration": duration}


def give(role="Veteran", **more):
    return "give_role", {"role": role, **more}
