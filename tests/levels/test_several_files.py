import io
import zipfile

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from graphs.levels.transfer import cells
from tests.support.levels import as_bytes

A, B, C = (223_456_789_012_345_671 + number for number in range(3))
ELSEWHERE = "923456789012345678"


def page(number, xp, server=None):
    players = [{"id": str(key), "xp": amount} for key, amount in xp.items()]
    return {"page": number, "players": players} | ({"guild": {"id": server}} if server else {})


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, as_bytes(content))
    return packed.getvalue()


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in [("ID", "XP"), *rows]:
        book.active.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


def upload(levels, files):
    given = [SimpleUploadedFile(name, as_bytes(content)) for name, content in files.items()]
    return levels.api.post(f"{levels.path}imports/", {"file": given}, format="multipart")


def bring(levels, files, **choices):
    """The import's name, and the preview's notes."""
    staged = upload(levels, files).json()
    path = f"{levels.path}imports/{staged['id']}/"
    notes = levels.api.post(f"{path}preview/", {}).json()["notes"]
    levels.finish(levels.api.post(f"{path}apply/", choices))
    return staged["file_name"], notes


def test_twenty_overlapping_pages_are_one_import_that_counts_nobody_twice(levels):
    everyone = {A + number: 900_000 - 7 * number for number in range(20_000)}
    listed = list(everyone.items())
    pages = {f"{at}.json": page(at, dict(listed[1000 * at : 1000 * at + 1000])) for at in range(21)}
    pages["1.json"]["players"].append({"id": str(A + 999), "xp": everyone[A + 999] - 20})
    pages["1 (1).json"] = pages["1.json"]
    name, notes = bring(levels, dict(reversed(pages.items())), mode="add")
    assert levels.everyone() == everyone
    assert name == "1 (1).json and 21 more"
    assert notes == ["Files read: 21.", "Members whose XP differs between the files, and who get the highest: 1."]
    assert bring(levels, {name: pages[name] for name in ("0.json", "3.json")})[1][1:] == [
        "These pages of the leaderboard are missing: 1, 2.",
        "The last page is full, so more members may be on page=4.",
    ]


def test_a_zip_is_read_without_its_clutter_and_other_servers_files(levels):
    files = {
        "xp/": "",
        "xp/0.json": page(0, {A: 5}, levels.guild["id"]),
        "xp/theirs.json": page(0, {A: 999, B: 999}, ELSEWHERE),
        "../more.xlsx": workbook((str(C), 7)),
        "__MACOSX/xp/._0.json": b"\0\5\x16\7",
        "xp/.DS_Store": b"\0\0\0\1Bud1",
        "xp\\Thumbs.db": b"\xd0\xcf\x11\xe0",
    }
    name, notes = bring(levels, {"xp.zip": zipped(files)})
    assert (name, levels.everyone()) == ("xp.zip", {A: 5, C: 7})
    assert notes[0] == "Left out, since they come from another server: xp/theirs.json."
    theirs = upload(levels, {"a.csv": f"id,xp\n{C},1", "b.json": files["xp/theirs.json"]}).json()
    assert levels.api.post(f"{levels.path}imports/{theirs['id']}/apply/", {}).status_code == 400


def test_what_is_wrong_with_any_file_is_named_and_nothing_is_kept(levels, monkeypatch):
    good = page(0, {A: 5})
    sound = zipped({"0.json": good}, zipfile.ZIP_STORED)
    flags = sound.index(b"PK\1\2") + 8
    bomb = zipped({"0.json": b" " * 201 * 2**20})
    size = bomb.index(b"PK\1\2") + 24
    faults = [
        ("7.json: This is a web page", zipped({"0.json": good, "7.json": "<!DOCTYPE html>"})),
        ("200 MB in all", bomb),
        ("damaged", bomb[:size] + (100).to_bytes(4, "little") + bomb[size + 4 :]),
        ("damaged", sound.replace(b"players", b"prayers")),
        ("not a workbook or a zip", sound[:-30]),
        ("password", sound[:flags] + b"\1" + sound[flags + 1 :]),
        ("unusual compression", zipped({"0.json": good}, zipfile.ZIP_BZIP2)),
        ("another zip", zipped({"inner.zip": sound})),
        ("no files", zipped({})),
        ("1,100 files", zipped(dict.fromkeys(map(str, range(1101)), ""))),
        ("1,100 files", zipped({f".{number:0300}": "" for number in range(4000)})),
        ("several other servers", zipped({"a": page(0, {A: 1}, ELSEWHERE), "b": page(0, {B: 1}, ELSEWHERE[1:])})),
        ("No members", zipped({"a": page(0, {}), "b": page(1, {})})),
    ]
    for cause, content in faults:
        assert cause in upload(levels, {"xp.zip": content}).json()["detail"]
    assert "100 files" in upload(levels, dict.fromkeys(map(str, range(101)), good)).json()["detail"]
    monkeypatch.setattr(cells, "MAX_ROWS", 2)
    assert "rows" in upload(levels, {"a": good, "b": page(1, {B: 1, C: 1})}).json()["detail"]
    assert not levels.server.xp_imports.exists()


def test_the_command_line_takes_files_and_zips(levels, tmp_path):
    (plain := tmp_path / "a.csv").write_text(f"id;xp\n{A};5\n")
    (archive := tmp_path / "b.zip").write_bytes(zipped({"0.json": page(0, {B: 6}), "1.json": page(1, {C: 7})}))
    with pytest.raises(CommandError, match=r"Cannot read .*gone\.json"):
        call_command("levels", "import", levels.server.pk, plain, tmp_path / "gone.json")
    assert levels.everyone() == {}
    call_command("levels", "import", levels.server.pk, plain, archive, stdout=io.StringIO())
    assert levels.everyone() == {A: 5, B: 6, C: 7}
