import json
from argparse import ArgumentParser, FileType
from dataclasses import asdict
from statistics import median
from typing import Any, TextIO

from django.core.management.base import CommandError

from memory.chat.evaluation.cases import all_cases
from memory.chat.evaluation.trying import Result, try_case
from tomori.core.text import printable
from tomori.management.base import TomoriCommand
from tomori.ops.evaluation import endpoint_to_score, scratch_database

# This many failed calls at the start mean that the endpoint is at fault, and not the model.
MAX_FAILED = 3


class Command(TomoriCommand):
    help = "Score the platform's model on model-written chat messages. It spends tokens, and stores nothing."
    needs_current_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["eval"])
        parser.add_argument("--model", help="another model at the same endpoint")
        parser.add_argument("--only", nargs="+", default=[], metavar="WORD", help="groups, or names of messages")
        parser.add_argument(
            "--json", dest="file", type=FileType("w", encoding="utf-8"), help="write a line of JSON for each message"
        )

    def handle(self, *args: Any, model: str | None, only: list[str], file: TextIO | None, **options: Any) -> None:
        if unknown := set(only).difference(*({case.name, case.group} for case in all_cases())):
            raise CommandError(f"No group or message is called {', '.join(sorted(unknown))}.")
        cases = [case for case in all_cases() if not only or {case.name, case.group}.intersection(only)]
        endpoint, results = endpoint_to_score(model), list[Result]()
        try:
            with scratch_database():
                for number, case in enumerate(cases, 1):
                    results.append(result := try_case(case, endpoint))
                    self.stdout.write(f"[{number}/{len(cases)}] {case.name}: {printable(result.fault) or 'right'}")
                    if file:
                        file.write(json.dumps({"model": endpoint.model, **asdict(result)}, ensure_ascii=False) + "\n")
                        file.flush()
                    if number == min(MAX_FAILED, len(cases)) and not any(each.is_answered for each in results):
                        raise CommandError(f"The model cannot be scored. {printable(result.fault)}")
        except KeyboardInterrupt:
            self.stdout.write("stopped")
        if results:
            self.summarize(endpoint.model, results)

    def summarize(self, model: str, results: list[Result]) -> None:
        self.stdout.write(f"\n{model}, {len(results)} of {len(all_cases())} messages")
        for group in dict.fromkeys(each.group for each in results):
            faults = [each.fault for each in results if each.group == group]
            self.stdout.write(f"{group:<17}{faults.count('')} of {len(faults)}")
        self.stdout.write(f"{'seconds, median':<17}{median(each.seconds for each in results):.0f}")
