import contextlib
from io import BytesIO, StringIO

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given, settings
from hypothesis import strategies as st

from commands.skill_files import BadSkillFile, CommandText, SkillText, read_skill, write_skill

CLEAN = "---\nname: greet\ndescription: Welcomes people in #general. Use when: someone joins.\n---\n\nSay hello.\n"
PURPOSE = "Welcomes people in #general. Use when: someone joins."
GREET = SkillText("greet", PURPOSE, "Say hello.", [CommandText("greet", PURPOSE)])

SEVERAL = """---
name: events
description: Plans events.
metadata:
  commands: plan, announce
  author: the-team
---
Times are in UTC.

## /plan
Drafts a plan.

Ask for the date.

## /not-listed
Only a heading.

## /announce
Writes the announcement.
"""


def read(text, **options):
    return read_skill(BytesIO(text.encode() if isinstance(text, str) else text), **options)


AS_TYPED = {
    "clean": CLEAN,
    "Windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "blank lines and spaces": "\n\n" + CLEAN.replace("---\n", "--- \n"),
    "quoted": CLEAN.replace(PURPOSE, f'"{PURPOSE}"'),
    "folded": CLEAN.replace(PURPOSE, ">-\n  " + PURPOSE.replace(". ", ".\n  ")),
    "wrapped": CLEAN.replace(". Use", ".\n  Use"),
    "wrapped from the next line": CLEAN.replace(": Welcomes", ":\n  Welcomes").replace(". Use", ".\n  Use"),
    "PowerShell": CLEAN.encode("utf-16"),
    "a comment": CLEAN.replace("greet", "greet # short"),
    "a title for a name": CLEAN.replace("name: greet", "Name: Greet"),
}


@pytest.mark.parametrize("text", AS_TYPED.values(), ids=AS_TYPED)
def test_a_file_as_people_save_it_reads_like_the_clean_one(text):
    assert read(text) == GREET


def test_other_keys_are_kept_and_a_long_description_or_a_missing_name_only_warns():
    keys = "allowed-tools:\n  - Read\n  - Bash\nargument-hint: [who] [where]\nlicense: MIT"
    skill = read(f"---\ndescription: {'long ' * 300}\n{keys}\n---\nBody", default_name="My_Folder")
    assert (skill.name, len(skill.description), len(skill.warnings)) == ("my-folder", 1024, 2)
    assert skill.extras == {"allowed-tools": "Read Bash", "argument-hint": "[who] [where]", "license": "MIT"}


def test_several_commands_are_listed_in_the_metadata_and_have_a_heading_each():
    skill = read(SEVERAL)
    assert skill.instructions == "Times are in UTC."
    assert skill.commands == [
        CommandText("plan", "Drafts a plan.", "Ask for the date."),
        CommandText("not-listed", "Only a heading."),
        CommandText("announce", "Writes the announcement."),
    ]
    assert "became commands too: /not-listed" in skill.warnings[0]
    assert read(write_skill(skill)) == skill


def test_a_heading_that_is_part_of_the_instructions_stays_there():
    typed = SkillText("a", "b", "## /first", [CommandText("c", "d", "Routes:\n## /users\nAll of them.")])
    assert read(write_skill(typed)) == typed
    assert len(read(SEVERAL.replace("## /not-listed\n", "```\n## /not-listed\n```\n")).commands) == 2
    plain = read(CLEAN + "## /plan\nDrafts a plan.")
    assert (len(plain.commands), "To make a command of “## /plan”" in plain.warnings[0]) == (1, True)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Hi\n---\n# Weekly Digest", "weekly-digest"),
        ("Plans a game night for us\n---", "plans-a-game-night"),
        ("挨拶\n---", "skill"),
    ],
)
def test_a_skill_with_no_name_and_no_folder_is_given_one(text, name):
    skill = read(f"---\ndescription: {text}\n")
    assert (skill.name, skill.warnings) == (name, [f"It is named “{name}” here."])


def test_a_description_keeps_what_follows_a_hash():
    assert read(CLEAN.replace("#general", "# general")).description == PURPOSE.replace("#", "# ")


def test_commands_in_the_metadata_with_no_heading_at_all_only_warn():
    skill = read(SEVERAL.replace("## /", "## "))
    assert [command.name for command in skill.commands] == ["events"]
    assert "so it is one command" in skill.warnings[0]


UNUSABLE = {
    "empty": ("", 1, "starts with a line of ---"),
    "no front matter": ("# Greet\n\n---\nSay hello.\n---\n", 1, "starts with a line of ---"),
    "never closed": ("\n---\nname: greet\n", 2, "never closed"),
    "no description": ("---\nname: greet\n---\n", 1, "“description”"),
    "a megabyte of headings": (
        SEVERAL.replace("plan,", " ".join(map(str, range(6000)))) + "## /z\n" * 160_000,
        7,
        "100",
    ),
    "open quote": ('---\nname: a\n  b\ndescription: "Hi\nlicense: MIT\n---\n', 4, "not valid YAML"),
    "open bracket": ("---\nname: a\ndescription: [Hi\n---\n", 3, "not valid YAML"),
    "stray line": ("---\nname: a\ndescription: Hi\n- item\n---\n", 4, "not valid YAML"),
    "a list": ("---\n- a\n---\n", 2, "key: value"),
    "deep": ("---\na: " + "[" * 3000 + "]" * 3000 + "\n---\n", 2, "key: value"),
    "Latin-1": (CLEAN.replace("hello", "olá").encode("latin-1"), 6, "UTF-8"),
    "UTF-16": (CLEAN.encode("utf-16-le"), 1, "UTF-8 text"),
    "too large": (CLEAN + "x" * 2**20, 7, "1 MB"),
    "a missing heading": (SEVERAL.replace("## /plan", "## Plan"), 7, "## /plan"),
    "a repeated command": (SEVERAL + "\n## /plan\nAgain.", 21, "name of its own"),
    "a command with no description": (SEVERAL.replace("Writes the announcement.", ""), 18, "one short line"),
}


@pytest.mark.parametrize(("text", "line", "cause"), UNUSABLE.values(), ids=UNUSABLE)
def test_an_unusable_file_is_refused_with_its_line_and_cause(text, line, cause):
    with pytest.raises(BadSkillFile, match=f"^line {line}: .*{cause}"):
        read(text)


def test_yaml_can_neither_run_code_nor_swell():
    bomb = "\n".join(f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 30))
    skill = read(f"---\nname: a\ndescription: b\nk0: &k0 x\n{bomb}\nrun: !!python/object/apply:sys.exit [1]\n---\n")
    assert len(write_skill(skill)) < 200


words = st.text(st.characters(exclude_categories=["Cs", "Cc"]), min_size=1).map(lambda text: " ".join(text.split()))
names = st.from_regex(r"[a-z0-9]{1,8}(-[a-z0-9]{1,8})?", fullmatch=True)
commands = st.builds(CommandText, names, words.filter(bool), words)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(
    st.builds(SkillText, names, words.filter(bool), words, st.lists(commands, min_size=1, unique_by=lambda c: c.name))
)
def test_whatever_is_exported_is_imported_unchanged(skill):
    assert read(write_skill(skill)) == skill


@settings(derandomize=True, max_examples=200, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*"ab:-#[]{}\"'\\&*!|>?%@`, \n\t\x07é", "name: ", "\\UFFFFFFFF", "\\ud800"])).map("".join)
)
def test_any_front_matter_is_read_or_refused_and_never_crashes(front):
    with contextlib.suppress(BadSkillFile):
        assert read(f"---\nname: a\ndescription: {front}\n---\n").description


def test_the_command_line_prints_a_line_each_and_fails_if_one_is_unusable(tmp_path):
    for folder, text in {"greet": CLEAN.replace("name: greet\n", ""), "broken": "Hello"}.items():
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "SKILL.md").write_text(text)
    call_command("skills", "check", tmp_path / "greet" / "SKILL.md", stdout=(good := StringIO()))
    with pytest.raises(CommandError, match="2 of 3"):
        call_command("skills", "check", tmp_path, tmp_path / "missing.md", stdout=(mixed := StringIO()))

    assert ": ok: greet (/greet)" in good.getvalue()
    assert [line.split(": ")[1] for line in mixed.getvalue().splitlines()] == ["unusable", "ok", "unusable"]
