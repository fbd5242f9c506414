from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from commands.skill_files import BadSkillFile, read_skill


class Command(BaseCommand):
    help = "Read SKILL.md files as the Agent Builder would, and print a line for each."
    requires_system_checks: list[str] = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["check"])
        parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="a file, or a folder to search")

    def handle(self, *args: Any, paths: list[Path], **options: Any) -> None:
        files = [file for path in paths for file in sorted(path.rglob("[Ss][Kk][Ii][Ll][Ll].md")) or [path]]
        verdicts = [self.report(file) for file in files]
        if not all(verdicts):
            raise CommandError(f"{verdicts.count(False)} of {len(files)} cannot be used.")

    def report(self, path: Path) -> bool:
        try:
            with path.open("rb") as file:
                default_name = path.resolve().parent.name if path.stem.upper() == "SKILL" else path.stem
                skill = read_skill(file, default_name=default_name)
        except BadSkillFile as error:
            self.stdout.write(f"{path}: unusable: {error}")
        except OSError as error:
            self.stdout.write(f"{path}: unusable: {'It holds no SKILL.md' if path.is_dir() else error.strerror}.")
        else:
            commands = " ".join(f"/{each.name}" for each in skill.commands)
            self.stdout.write(" ".join([f"{path}: ok: {skill.name} ({commands})", *skill.warnings]))
            return True
        return False
