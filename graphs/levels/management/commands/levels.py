import io
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from graphs.document.curves import PRESET_NAMES, preset_of
from graphs.levels.models import XpImport
from graphs.levels.role_sync import preview_sync
from graphs.levels.transfer.applying import AT_WORK, RewardsRefused, begin_import, begin_undo, carry_on, undoable_import
from graphs.levels.transfer.exporting import WRITERS
from graphs.levels.transfer.rule_changes import rule_changes
from graphs.levels.transfer.several_files import NamedFile
from graphs.levels.transfer.staging import (
    AUTO_CURVE,
    CURVE_CHOICES,
    OWN_CURVE,
    Choices,
    delete_import,
    is_from_other_server,
    preview_import,
    sort_rewards,
    stage_files,
    with_curve_decided,
)
from graphs.levels.xp import settings_of
from tomori.core.errors import Refused
from tomori.management.base import TomoriCommand
from tomori.servers.models import Server
from tomori.servers.snapshot import snapshot_of
from tomori.teams.models import User

CURVE_KEPT = (
    "This server's curve was kept, because the file's would move members who are not in the file. "
    "`--curve file` takes it."
)


class Command(TomoriCommand):
    help = "Import or export a server's XP. It works while Tomori runs, and announces nothing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        actions = parser.add_subparsers(dest="action", required=True)
        bring = actions.add_parser("import", help="Replace the XP of the members in some files, or a zip.")
        export = actions.add_parser("export", help="Print everyone's XP.")
        undo = actions.add_parser("undo", help="Take back the latest import.")
        for each in (bring, export, undo):
            each.add_argument("server_id", type=int, metavar="SERVER_ID")
        bring.add_argument("files", type=Path, nargs="+", metavar="FILE")
        bring.add_argument("--add", action="store_true", help="Add to members' XP instead of replacing it.")
        bring.add_argument(
            "--curve",
            choices=CURVE_CHOICES,
            default=AUTO_CURVE,
            help="By default the file's, unless that would move someone who is not in the file.",
        )
        bring.add_argument("--other-server", action="store_true", help="Import it although it is another server's.")
        bring.add_argument("--no-rewards", action="store_true", help="Leave out the file's role rewards.")
        bring.add_argument("--with-settings", action="store_true", help="Also take its XP range and multipliers.")
        bring.add_argument("--dry-run", action="store_true", help="Say what would change, and change nothing.")
        export.add_argument("--format", choices=list(WRITERS), default="json")

    def handle(self, *args: Any, action: str, server_id: int, **options: Any) -> None:
        server = Server.objects.filter(pk=server_id).select_related("team").first()
        if server is None:
            raise CommandError(f"No server has the id {server_id}. Add it with `tomori bootstrap --server`.")
        if action == "export":
            # A file of names, whatever the terminal can show.
            if isinstance(sys.stdout, io.TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8")
            WRITERS[options["format"]](server, sys.stdout)
        elif action == "undo":
            self.undo(server)
        else:
            mode = XpImport.Mode.ADD if options["add"] else XpImport.Mode.REPLACE
            choices = Choices(
                mode, options["curve"], not options["no_rewards"], options["with_settings"], options["other_server"]
            )
            self.bring(server, options["files"], choices, dry_run=options["dry_run"])

    def bring(self, server: Server, paths: list[Path], choices: Choices, *, dry_run: bool) -> None:
        try:
            staged = stage_files(server, opened(paths), by=None)
        except OSError as error:
            raise CommandError(f"Cannot read {error.filename or 'the file'}: {error.strerror or error}.") from error
        except Refused as error:
            raise CommandError(f"Nothing was imported, and nothing changed. {error}") from error
        if is_from_other_server(staged) and not choices.other_server:
            delete_import(staged)
            raise CommandError(
                f"{staged.file_name} comes from another Discord server, so nothing changed. "
                "Add --other-server to import it."
            )
        if not dry_run:
            self.finish_others(server)
        decided = with_curve_decided(staged, choices)
        curve_notes = [CURVE_KEPT] if decided.curve == OWN_CURVE != choices.curve else []
        notes = self.notes(staged, choices := decided)
        if dry_run:
            preview = preview_import(staged, choices)
            notes.insert(
                0, f"Levels would go up for {preview.up}, down for {preview.down}, and stay for {preview.same}."
            )
            delete_import(staged)
        else:
            try:
                begin_import(staged, choices, by=owner_of(server))
            except RewardsRefused as refusal:
                # Nobody is there to ask, and the XP is what matters most.
                begin_import(staged, choices := replace(choices, rewards=False), by=None)
                notes = [*self.notes(staged, choices), f"{refusal} The XP was imported without them."]
            self.finish(staged)
            notes = [*self.changes(staged), *notes]
        self.stdout.write("\n".join([*notes, *curve_notes]))

    def notes(self, staged: XpImport, choices: Choices) -> list[str]:
        notes: list[str] = [*staged.extras["notes"]]
        if staged.bots:
            notes.append(f"Bots left out: {staged.bots}.")
        if choices.settings:
            changes = rule_changes(settings_of(staged.server), staged.extras["settings"])
            notes += [f"{each.name}: {each.old} → {each.new}." for each in changes]
        for reward, left_out in sort_rewards(staged) if choices.rewards else ():
            named = f"{snapshot_of(staged.server).role_name(reward.role_id)} at level {reward.level}"
            notes.append(f"Reward left out: {named}. {left_out}" if left_out else f"Reward: {named}.")
        return notes

    def changes(self, staged: XpImport) -> list[str]:
        settings = settings_of(staged.server)
        lines = [f"Imported the XP of {staged.done} {'member' if staged.done == 1 else 'members'}."]
        if any(name.startswith("curve") for name in staged.settings_before):
            lines.append(f"The curve is now: {PRESET_NAMES.get(preset_of(settings.curve) or '', 'from the file')}.")
        if not settings.enabled:
            lines.append("Levels are off on this server. Turn them on in the dashboard, under Levels.")
        return [*lines, "Use “Sync roles” in the dashboard to hand out roles. `tomori levels undo` takes this back."]

    def undo(self, server: Server) -> None:
        self.finish_others(server)
        if (staged := undoable_import(server)) is None:
            raise CommandError("This server has no import to undo.")
        notes = begin_undo(staged, by=owner_of(server))
        self.finish(staged)
        if preview_sync(server, undone_import=staged).members:
            notes.append("Roles were synced after it. Use “Put roles back” in the dashboard, under Import and export.")
        self.stdout.write("\n".join([f"Undid the import of {staged.file_name}.", *notes]))

    def finish_others(self, server: Server) -> None:
        """One may have been interrupted, with no other process running to carry it on."""
        for other in server.xp_imports.filter(state__in=AT_WORK):
            self.finish(other)

    def finish(self, staged: XpImport) -> None:
        while carry_on(staged):
            self.stderr.write(f"{staged.file_name}: {staged.done:,} of {staged.members:,}", style_func=str)


def opened(paths: list[Path]) -> Iterator[NamedFile]:
    for path in paths:
        with path.open("rb") as file:
            yield path.name, file


def owner_of(server: Server) -> User | None:
    return server.team.owner if server.team else None
