"""The files here are model-written, after the formats that each bot publishes."""

import io
import json
import tracemalloc

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from graphs.levels.transfer import cells
from graphs.levels.transfer.xp_files import MAX_FILE_BYTES, read_xp_file
from tests.support.levels import HERE, as_bytes, read
from tomori.core.errors import Refused

A, B = "123456789012345678", "1234567890123456789"
CLEAN = {int(A): 225198, int(B): 75}
PLAYERS = [
    {"id": A, "xp": 225198, "level": 46, "username": "é", "guild_id": "1", "detailed_xp": [11873, 12980, 225198]},
    {"id": B, "xp": 75, "level": 0, "username": "b", "guild_id": "1", "detailed_xp": [75, 100, 75]},
]
BY_ID = {A: {"xp": 225198, "cooldown": 1700000000000}, B: {"xp": 75, "hidden": True}}
OTHER = "666666666666666666"


def workbook(*sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


SHEET = [["Our XP"], [], [None, "Name", "User ID", "XP"], [None, "a\nb", A, 225198], [None, "é", B, 75.125]]
WORKBOOKS = {"a workbook": workbook(SHEET), "its second sheet": workbook([["Notes"]], SHEET)}

FILES = {
    "MEE6 page": {"player": {"id": "923456789012345678", "xp": 1}, "players": PLAYERS, "guild": {"id": "1"}},
    "MEE6 dump": [PLAYERS[:1], PLAYERS, []],
    "MEE6 pages": [{"players": PLAYERS[:1]}, {"players": PLAYERS[1:]}, {"players": []}],
    "MEE6 CSV": f'id,username,discriminator,xp,level,messages\n{A},"a, ""b""",0,225198,46,9\n{B},b,0,75,0,1\n',
    "Polaris JSON": [{"id": A, "xp": 225198}, {"id": B, "xp": 75}],
    "Polaris CSV": f"ID,Total XP\n{A},225198\n{B},75",
    "Polaris text": f"{A} - 225198\n{B} - 75",
    "Polaris full": {"settings": {"enabled": True}, "users": BY_ID},
    "Polaris with xp": {"xp": BY_ID},
    "Polaris bare": BY_ID,
    "Lurkr": {"levels": [{"userId": A, "xp": 225198, "user": {"avatar": None}}, {"userId": B, "xp": 75}]},
    "Amari": {"data": [{"id": A, "exp": "225198", "weeklyExp": 3}, {"id": B, "exp": 75}], "count": 2},
    "ids as numbers": f'[{{"id": {A}, "xp": 225198.0}}, {{"XP": 75, "Id": {B}}}]',
    "JSON with a byte-order mark": "\ufeff\r\n" + json.dumps(PLAYERS),
    "a name cut in the middle of an emoji": [{**player, "username": "a\ud83d"} for player in PLAYERS],
    "semicolons": f"\ufeffID;Total XP\r\n{A};225.198\r\n{B};75,00\r\n",
    "tabs": f"User ID\tExperience\n{A}\t225\u202f198\n{B}\t 75 \n",
    "another order": f'Rank,XP,Name,DISCORD_ID\n1,"225,198",a,{A}\n2,75,b,{B}\n',
    "a row number called id": f"id,user_id,xp\n1,{A},225198\n2,{B},75\n",
    "a title and empty rows": f"sep=;\nOur XP, March;;\n;;\nid;xp;\n\n{A};2,25,198;\n;;\n{B};75;\n\n",
    "no header": f"Our XP\n{A},225198\r{B},75\r",
    "ids kept as text": f"id,xp\n'{A},225'198\n=\"{B}\",75\n",
    "XP with an exponent": f"id,xp\n{A},2.25198E+05\n{B},7.5E+01\n",
    "two files joined": f"id,xp\n{A},225198\nid,xp\n{B},75\n",
    "names in Windows-1252": f"name,id,xp\nZoé,{A},225198\nb,{B},75\n".encode("cp1252"),
    "Excel's Unicode text": f'ID\tXP\r\n{A}\t"225,198"\r\n{B}\t75\r\n'.encode("utf-16"),
    "PowerShell's CSV": f'#TYPE System.Object\r\n"id","xp"\r\n"{A}","225198"\r\n"{B}","75"\r\n'.encode("utf-16"),
    "PowerShell's JSON": ("\ufeff" + json.dumps(PLAYERS)).encode("utf-16-be"),
    "Tatsu": {
        "guild_id": str(HERE),
        "rankings": [{"rank": 1, "user_id": A, "score": 225198}, {"user_id": B, "score": 75}],
    },
    "bare amounts by member": {A: 225198, B: 75},
    "by row number": {"0": PLAYERS[0], "1": PLAYERS[1]},
    "by server": {OTHER: {A: {"xp": 1}, "777777777777777777": {"xp": 2}}, HERE: BY_ID},
    "lists by server": {"guilds": {HERE: [{"id": A, "xp": 225198}, {"id": B, "xp": 75}], OTHER: [{"id": A, "xp": 1}]}},
    "pages by server": {HERE: {"name": "Ours", "users": BY_ID}, OTHER: {"users": {A: 1}}},
    "by member, then server": {A: {HERE: {"xp": 225198}, OTHER: {"xp": 1}}, B: {HERE: {"xp": 75}}},
    "a column of servers": f"guild_id,user_id,xp\n{OTHER},{A},1\n{HERE},{A},225198\n{HERE},{B},75",
    "fractions": [{"id": A, "xp": 225198.9}, {"id": B, "xp": "75.5"}],
    "a member with no XP": [*PLAYERS, {"id": OTHER}, {"id": OTHER, "xp": None}],
    "a row with no XP": f"id,xp\n{A},225198\n{OTHER},\n{OTHER},N/A\n{B},75",
}

REFUSED = [
    (f"id,xp\n{A},1\n1.23E+17,2", "Row 3: The id 1.23E+17 has lost its last digits."),
    ("id;xp\n1,23457E+17;2", "Row 2: The id 1,23457E+17 has lost its last digits."),
    (f"1.23E+17 - 5\n{A} - 1", "Row 1: The id 1.23E+17 has lost"),
    (f'[{{"id": "{A}", "xp": 1}}, {{"id": 1.23e17, "xp": 2}}]', "Row 2: The id 1.23e+17 has lost"),
    ({"users": {"1.23E+17": {"xp": 1}}}, "Row 1: The id 1.23E+17 has lost"),
    ("id,xp\n123456789012345000,1\n987654321098765000,2", "Row 2: The id 123456789012345000 has lost"),
    (f"id,xp\n{A},1\n12345,2", "Row 3: “12345” is not a Discord id"),
    (f"id,xp\n{A}99,1", "is not a Discord id"),
    (f"12345 - 2\n{A} - 1", "Row 1: “12345 - 2” is neither a member nor a header"),
    (f"id,xp\n{A},1\n{A},2", f"Row 3: The member {A} has 2 XP here, and 1 further up."),
    (f"id,xp\n{A},1,234", "Row 2: It has more cells than there are columns."),
    (f"id,xp\n{B},88\n{A},12.125", "Row 3: The XP “12.125” could be 12 and a fraction, or 12125"),
    (f"id;xp\n{A};12,125", "could be 12 and a fraction"),
    (f"id,xp\n{A},12.125\n{B},1.5\n{OTHER},1.234.567", "could be 12 and a fraction"),
    ({OTHER: BY_ID, B: BY_ID}, "several other servers"),
    (workbook([["ID", "XP"], [int(A), 5]]), "Row 2: The id 1.23457E+17 has lost its last digits."),
    (workbook(SHEET, SHEET), "Several of this workbook's sheets"),
    (workbook(SHEET)[:2000], "not a workbook or a zip that Tomori can open"),
    (f"id,xp\n{A},1.23E+05", "is not a number"),
    (f"{A} - -5", "Row 1: The XP “-5”"),
    (f"id,xp\n{A}", "No member in this file has any XP."),
    (f'[{{"id": "{A}", "xp": 1e99999999999999999999}}]', "not valid JSON"),
    ([{"id": A, "xp": True}], "Row 1: The XP “True”"),
    ([{"id": A, "xp": 10**16}], "is not a number from 0 to"),
    (f"id,xp,exp\n{A},1,2", "Row 1: “xp” and “exp” could be the same column."),
    (f"id,level\n{A},12", "Row 1: “id,level” is neither a member nor a header"),
    (f'id,xp,name\n{A},1,"open\n{B},2,b', "Row 2: A quotation mark is not closed"),
    ([{"id": A, "xp": 1}, {"xp": 2}], "Row 2: A member needs an “id” and an “xp”"),
    (json.dumps(PLAYERS)[:-30], "not valid JSON, or it was cut short, after 1 members"),
    (json.dumps(PLAYERS) * 2, "not valid JSON"),
    ("[" * 100_000, "A member needs"),
    (f'[{{"id": "{A}", "xp": {"9" * 5000}}}]', "not valid JSON"),
    (f"id,xp\n{A},1".encode("utf-16-le"), "Save the file as “CSV UTF-8”"),
    ("", "No members were found."),
    ({"players": []}, "No members were found."),
]


@pytest.mark.parametrize("form", FILES | WORKBOOKS)
def test_every_format_gives_the_clean_result(form):
    assert read((FILES | WORKBOOKS)[form]) == CLEAN


@pytest.mark.parametrize(
    ("delimiter", "doubtful", "other", "xp"),
    [
        (",", "12.125", "12.5", 12),
        (",", "12.125", "5000", 12),
        (",", "12.125", "1,234,567", 12),
        (",", "12.125", "1.234.567", 12125),
        (",", "12,125", "5000", 12125),
        (";", "12.125", "88", 12125),
        (";", "12.125", "12.5", 12),
        (";", "12,125", "7,5", 12),
        ("\t", "12.125", "7,5", 12125),
    ],
)
def test_the_whole_column_tells_a_decimal_point_from_a_thousands_separator(delimiter, doubtful, other, xp):
    rows = [("id", "xp"), (A, f'"{doubtful}"'), (B, f'"{other}"')]
    assert read("\n".join(map(delimiter.join, rows)))[int(A)] == xp


def far_corner():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(file)
    return file.getvalue()


ODD_FILES = {
    "one line of commas": (lambda: f"id,xp\n{A},1\n" + "," * 20_000_000, "more than 100,000 characters"),
    "one row of many lines": (lambda: f"id,xp\n{A},1" + ',"\n"' * 5_000_000, "more than 100,000 characters"),
    "only commas": (lambda: "," * 20_000_000, "No members"),
    "one long string": (lambda: '{"a": "' + '\\"' * 10_000_000, "longer than 8 MB"),
    "endless fields": (lambda: json.dumps({f"k{number}": 1 for number in range(200_000)}), "A member needs"),
    "a workbook of empty cells": (far_corner, "workbook"),
}


@pytest.mark.parametrize(("make", "cause"), ODD_FILES.values(), ids=ODD_FILES)
def test_an_odd_file_is_refused_in_little_memory(make, cause):
    file = io.BytesIO(as_bytes(make()))
    tracemalloc.start()
    try:
        with pytest.raises(Refused, match=cause):
            read_xp_file(file, HERE)
        assert tracemalloc.get_traced_memory()[1] < 10 * 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("content", "cause"), REFUSED, ids=[cause for _content, cause in REFUSED])
def test_a_damaged_or_ambiguous_file_is_refused_with_its_row_and_cause(content, cause):
    with pytest.raises(Refused) as refusal:
        read(content)
    assert cause in str(refusal.value)


@pytest.mark.parametrize("form", ["Polaris JSON", "Polaris CSV", "Polaris bare"])
def test_too_many_rows_are_refused_by_naming_the_limit(monkeypatch, form):
    monkeypatch.setattr(cells, "MAX_ROWS", 2)
    assert read(FILES[form]) == CLEAN
    monkeypatch.setattr(cells, "MAX_ROWS", 1)
    with pytest.raises(Refused, match="at most 1 rows"):
        read(FILES[form])


def test_too_large_a_file_is_refused_unread(tmp_path):
    with (tmp_path / "xp.csv").open("w+b") as file:
        file.truncate(MAX_FILE_BYTES + 1)
        with pytest.raises(Refused, match="at most 200 MB"):
            read_xp_file(file, HERE)


@settings(derandomize=True, deadline=None, max_examples=400)
@given(
    st.sampled_from(list(FILES.values())),
    st.integers(0, 300),
    st.integers(0, 5),
    st.text('{}[]",;:-\n 1e.é', max_size=3),
)
def test_any_damage_gives_members_or_a_refusal(content, at, cut, inserted):
    sound = as_bytes(content)
    try:
        found = read(sound[:at] + inserted.encode() + sound[at + cut :])
    except Refused:
        return
    assert found
    assert all(account_id >= 10**14 and xp >= 0 for account_id, xp in found.items())
