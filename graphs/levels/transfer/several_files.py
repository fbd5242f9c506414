"""Reads files and zips as one import. The limits of one file hold for all of them together."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import IO

from django.utils.translation import gettext as _

from graphs.levels.transfer import archives, workbooks
from graphs.levels.transfer.contents import Contents, NoMembers
from graphs.levels.transfer.xp_files import MAX_FILE_BYTES, read_xp_file
from tomori.core.errors import Refused
from tomori.core.text import grouped, shorten, storable

# Each is opened by a process of its own, which may take half a minute.
MAX_WORKBOOKS = 5
MEE6_PAGE_SIZE = 1000
NAMED = 10

NamedFile = tuple[str, IO[bytes]]


@dataclass(frozen=True)
class Joined:
    name: str
    contents: Contents
    notes: list[str]


def read_xp_files(files: Iterable[NamedFile], server_id: int) -> Joined:
    """Any bad file refuses them all. `files` need stay open only until the next is asked for."""
    unpacking, read, rows = _Unpacking(), list[tuple[str, Contents]](), 0
    for name, file in unpacking.files_in(files):
        try:
            contents = read_xp_file(file, server_id, rows_before=rows)
        except NoMembers:
            # As is MEE6's page after the last.
            contents = Contents(server_id)
            unpacking.has_empty_page = True
        except Refused as error:
            raise Refused(f"{shorten(storable(name), 100)}: {error}", **error.details) from error
        if contents.rows:
            read.append((storable(name), contents))
            rows += contents.rows
    if not read:
        raise NoMembers
    kept, notes = _of_one_server(read, server_id)
    contents, joining_notes = _join(kept)
    first, *others = unpacking.given
    name = _("%(name)s and %(count)d more") % {"name": shorten(first, 150), "count": len(others)} if others else first
    return Joined(name, contents, [*notes, *joining_notes, *_notes_on_pages(contents.pages, unpacking.has_empty_page)])


class _Unpacking:
    def __init__(self) -> None:
        self.given: list[str] = []
        self.files = self.bytes = self.workbooks = 0
        self.has_empty_page = False

    def files_in(self, given: Iterable[NamedFile]) -> Iterator[NamedFile]:
        for name, file in given:
            self.given.append(name)
            if archive := archives.open_archive(file):
                entries = archives.entries_of(archive)
                self._count(len(entries), sum(each.file_size for each in entries))
                yield from map(self._checked, archives.unpacked(archive, entries))
            else:
                self._count(1, file.seek(0, io.SEEK_END))
                yield self._checked((name, file))

    def _count(self, files: int, size: int) -> None:
        self.files, self.bytes = self.files + files, self.bytes + size
        if self.files > archives.MAX_FILES:
            raise archives.too_many_files()
        if self.bytes > MAX_FILE_BYTES:
            too_large = _("An import may be at most %(size)d MB in all, once unzipped. Split it.")
            raise Refused(too_large % {"size": MAX_FILE_BYTES // 2**20})

    def _checked(self, named: NamedFile) -> NamedFile:
        file = named[1]
        if archives.open_archive(file):
            raise Refused(_("This zip holds another zip. Unzip it, and choose its files."))
        file.seek(0)
        self.workbooks += file.read(4) in workbooks.SIGNATURES
        if self.workbooks > MAX_WORKBOOKS:
            raise Refused(
                _("An import may have at most %(count)d workbooks. Save them as CSV.") % {"count": MAX_WORKBOOKS}
            )
        return named


def _of_one_server(read: list[tuple[str, Contents]], server_id: int) -> tuple[list[tuple[str, Contents]], list[str]]:
    """Another server's files can be imported on purpose, but never mixed with this one's or a third's."""
    sources = {contents.source_id for _name, contents in read} - {None}
    if len(sources) < 2:
        return read, []
    if server_id not in sources:
        raise Refused(_("These files come from several other servers, and none from this one."))
    others = [name for name, contents in read if contents.source_id not in (None, server_id)]
    kept = [(name, contents) for name, contents in read if contents.source_id in (None, server_id)]
    return kept, [_("Left out, since they come from another server: %(names)s.") % {"names": _some_of(others)}]


def _join(read: list[tuple[str, Contents]]) -> tuple[Contents, list[str]]:
    """Pages that were saved a minute apart can overlap. XP only grows, so the higher figure is the later one."""
    leader, joined = next((each for each in read if each[1].parts), read[0])
    others = [contents for _name, contents in read if contents is not joined]
    xp, differing, notes = joined.members.xp, set[int](), []
    for other in others:
        for account_id, amount in other.members.xp.items():
            if xp.setdefault(account_id, amount) != amount:
                differing.add(account_id)
                xp[account_id] = max(xp[account_id], amount)
        joined.members.without_xp += other.members.without_xp
        joined.members.hidden |= other.members.hidden
        joined.source_id = joined.source_id or other.source_id
        joined.by_server |= other.by_server
        joined.pages |= other.pages
        joined.amounts.has_fractions |= other.amounts.has_fractions
    joined.members.without_xp = [each for each in dict.fromkeys(joined.members.without_xp) if each not in xp]
    if others:
        notes.append(_("Files read: %(count)s.") % {"count": grouped(len(read))})
    if differing:
        note = _("Members whose XP differs between the files, and who get the highest: %(count)s.")
        notes.append(note % {"count": grouped(len(differing))})
    if any(each.parts and _rules_in(each) != _rules_in(joined) for each in others):
        note = _("The files differ in their curve, settings or rewards. Those of %(name)s are used.")
        notes.append(note % {"name": shorten(leader, 100)})
    return joined, notes


def _rules_in(contents: Contents) -> dict[str, object]:
    return {name: part for name, part in contents.parts.items() if name != "guild"}


def _notes_on_pages(pages: dict[int, int], has_empty_page: bool) -> Iterator[str]:
    """Among twenty saved pages, one is easily skipped."""
    if len(pages) > 1 and (missing := [str(each) for each in range(max(pages)) if each not in pages]):
        yield _("These pages of the leaderboard are missing: %(pages)s.") % {"pages": _some_of(missing)}
    if pages and pages[last := max(pages)] == MEE6_PAGE_SIZE and not has_empty_page:
        yield _("The last page is full, so more members may be on page=%(page)d.") % {"page": last + 1}


def _some_of(names: list[str]) -> str:
    return ", ".join([*(shorten(each, 100) for each in names[:NAMED]), *(["…"] if names[NAMED:] else [])])
