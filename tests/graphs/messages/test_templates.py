"""Each template with buttons, forms, threads or message triggers, used in the sandbox."""

from datetime import timedelta

from django.utils import timezone

from tests.support.people import person_id, role_id
from tests.support.workers import wait_for_tasks
from tomori.servers.models import ServerMember

PRIVATE = 64


def test_a_role_menu(install, discord, last, answer, guild):
    install("Role menu", None, "levels", ["Veteran", "Wordle Wizard"])
    menu, veteran = last(), role_id(guild, "Veteran")
    assert answer(chosen := discord.choose("Fox", menu, "Veteran")) == f"You now have <@&{veteran}>."
    assert (discord.has_role("Fox", "Veteran"), chosen.message["flags"]) == (True, PRIVATE)
    assert answer(discord.choose("Fox", menu, "Veteran")) == f"You no longer have <@&{veteran}>."
    assert not discord.has_role("Fox", "Veteran")


def test_join_verification(install, discord, last, answer):
    install("Join verification")
    assert (panel := last())["embeds"][0]["title"] == "Welcome to Lantern Hall"
    assert answer(discord.press("Wren", panel, "I agree")) == "Thank you, and welcome!"
    assert discord.has_role("Wren", "Veteran")


def test_an_application_form(install, discord, last, answer, guild):
    install("Application form", "apply", "levels", ["Moderator"], "Veteran")
    discord.settle()

    def apply(person):
        assert "Thank you" in answer(discord.submit(person, discord.open_form(person, "apply"), age="30", why="*Tea*"))
        return last()

    wrens, foxes = apply("Wren"), apply("Fox")
    assert [each["value"] for each in wrens["embeds"][0]["fields"]] == ["30", r"\*Tea\*"]
    assert "needs one of these roles" in answer(discord.press("Wren", wrens, "Accept"))
    assert not discord.has_role("Wren", "Veteran")
    assert answer(discord.press("Heron", wrens, "Accept")) is None
    answer(discord.press("Heron", foxes, "Refuse"))
    assert [discord.has_role(name, "Veteran") for name in ("Wren", "Fox", "Heron")] == [True, False, False]
    decided = discord.current(wrens)
    assert (decided["content"], decided["components"]) == (f"Accepted by <@{person_id(guild, 'Heron')}>.", [])
    assert decided["embeds"] == wrens["embeds"]
    assert ("accepted" in last("dm", "Wren")["content"], "refused" in last("dm", "Fox")["content"]) == (True, True)
    second_thoughts = discord.interact("Heron", foxes, foxes["components"][0]["components"][0]["custom_id"])
    assert (answer(second_thoughts), discord.has_role("Fox", "Veteran")) == ("Sorry, this is no longer in use.", False)


def test_tickets(install, discord, last, answer, guild):
    install("Tickets", None, "levels", "Moderator")
    panel = last()
    told = answer(discord.press("Wren", panel, "Open a ticket"))
    (thread,) = discord.threads()
    assert (told, thread["type"]) == (f"Here is your ticket: <#{thread['id']}>", 12)
    assert (person_id(guild, "Wren") in thread["members"], person_id(guild, "Fox") in thread["members"]) == (
        True,
        False,
    )
    greeting = last("Ticket of Wren")
    assert greeting["mention_roles"] == [role_id(guild, "Moderator")]
    assert "just opened" in answer(discord.press("Wren", panel, "Open a ticket"))
    assert answer(discord.press("Wren", greeting, "Close the ticket")) == "Wren closed this ticket."
    (thread,) = discord.threads()
    assert (thread["thread_metadata"]["archived"], thread["thread_metadata"]["locked"]) == (True, True)


def test_a_starboard(install, discord, workers, guild):
    install("Starboard", None, "general", "levels")
    good, elsewhere = discord.say("Wren", "A *good* one @everyone"), discord.say("Wren", "Hm", channel="wordle")

    def star(*people, message=good, emoji="⭐"):
        for person in people:
            discord.react(person, message, emoji)
        discord.settle()
        wait_for_tasks()
        discord.settle()
        return discord.bot_messages("levels")

    assert star("Fox", "Heron") == star("Fox", "Heron", "Moth", emoji="👍") == []
    assert star("Fox", "Heron", "Moth", message=elsewhere) == []
    ((embed,),) = (each["embeds"] for each in star("Moth", "Otter"))
    assert embed["description"] == r"A \*good\* one \@everyone"
    link = f"https://discord.com/channels/{guild['id']}/{good['channel_id']}/{good['id']}"
    assert [each["value"] for each in embed["fields"]] == [f"<@{person_id(guild, 'Wren')}>", link]


def test_a_poll(install, discord, answer):
    install("Poll", "poll")
    discord.settle()
    poll, other = (discord.command("Fox", "poll", question="Which?", first="Tea", second="Coffee") for _ in range(2))
    for person, label in (("Fox", "Tea"), ("Wren", "Coffee"), ("Heron", "Tea")):
        assert answer(discord.press(person, poll, label)) is None
    assert answer(discord.press("Fox", poll, "Coffee")) == "You have voted already."
    answer(discord.press("Fox", other, "Coffee"))
    assert [discord.current(each)["content"] for each in (poll, other)] == ["1️⃣ 2 · 2️⃣ 1", "1️⃣ 0 · 2️⃣ 1"]


def test_a_giveaway(install, discord, answer, last, move_clock, guild):
    install("Giveaway", "giveaway")
    discord.settle()
    giveaway = discord.command("Heron", "giveaway", prize="a hat", lasts="2h")
    for person in ("Fox", "Wren", "Fox"):
        assert answer(discord.press(person, giveaway, "Enter")) == "You are in. Good luck!"
    assert discord.current(giveaway)["content"] == "Entries: 2"
    move_clock(timezone.now() + timedelta(hours=2))
    result = last("general")
    (winner,) = (each["id"] for each in result["mentions"])
    assert (result["content"], winner in (person_id(guild, "Fox"), person_id(guild, "Wren"))) == (
        f"<@{winner}> wins a hat!",
        True,
    )
    assert [discord.current(giveaway)[part] for part in ("content", "components")] == ["This giveaway is over.", []]


def test_a_counting_channel(install, discord, posted):
    install("Counting channel")
    turns = [("Fox", "1"), ("Heron", "nice"), ("Heron", "2"), ("Heron", "3"), ("Heron", "1"), ("Fox", "3")]
    said = [discord.say(person, text, channel="levels") for person, text in turns]
    discord.say("Fox", "1")
    assert posted() == [
        "Heron broke the count at 2. Start again from 1.",
        "Fox broke the count at 1. Start again from 1.",
    ]
    assert [bool(discord.current(each).get("reactions")) for each in said] == [True, False, True, False, True, False]


def test_thanks_for_reputation(install, discord, posted, guild):
    install("Thanks for reputation")
    heron, advice = person_id(guild, "Heron"), discord.say("Heron", "Try turning it off")
    discord.say("Fox", "Thanks!", message_reference={"message_id": advice["id"]})
    discord.say("Fox", f"thanks again <@{heron}>")
    discord.say("Heron", f"thx <@{heron}>")
    discord.say("Moth", "thanks all")
    discord.say("Moth", f"<@{heron}> Thanksgiving")
    discord.say("Moth", f"Thank you <@{heron}>")
    assert posted("general") == [f"<@{heron}> now has 1 reputation.", f"<@{heron}> now has 2 reputation."]


def test_three_warnings(install, discord, say, guild, stored):
    install("Three warnings", "warn", "Moderator")
    fox, owner = person_id(guild, "Fox"), person_id(guild, "Otter")
    assert say("Wren", "warn", target=fox, reason="x") == "Only moderators can warn."
    for count in (1, 2):
        assert say("Heron", "warn", target=fox, reason="spam") == f"<@{fox}>, this is warning {count} of 3: spam"
        assert not guild["members"][fox].get("communication_disabled_until")
    assert "timed out for an hour" in say("Heron", "warn", target=fox, reason="spam")
    assert (bool(guild["members"][fox]["communication_disabled_until"]), stored("member.warnings", "Fox")) == (
        True,
        None,
    )
    stored("member.warnings", ServerMember.objects.get(account_id=owner).name, to=2)
    assert "does not rank below" in say("Heron", "warn", target=owner, reason="x")
