import json
from argparse import ArgumentParser, FileType
from dataclasses import asdict
from typing import Any, TextIO

from django.core.management.base import CommandError

from assistant.evaluation.cases import GROUPS, Case, all_cases
from assistant.evaluation.report import summary, verdict
from assistant.evaluation.trying import Result, try_case
from tomori.core.text import printable
from tomori.management.base import TomoriCommand
from tomori.ops.evaluation import endpoint_to_score, scratch_database

# This many requests in a row without one token mean that the endpoint is at fault, and not the model.
MAX_SILENT = 3


class Command(TomoriCommand):
    help = "Score the platform's model on model-written requests. It spends tokens, and stores nothing."
    needs_current_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("action", choices=["eval"])
        parser.add_argument("--model", help="another model at the same endpoint")
        parser.add_argument(
            "--only", nargs="+", default=[], metavar="WORD", help=f"{', '.join(GROUPS)}, en, pt, fr or a request's name"
        )
        parser.add_argument(
            "--json", dest="file", type=FileType("w", encoding="utf-8"), help="write a line of JSON for each request"
        )

    def handle(self, *args: Any, model: str | None, only: list[str], file: TextIO | None, **options: Any) -> None:
        cases, endpoint, results = _chosen(only), endpoint_to_score(model), list[Result]()
        self.stdout.write(f"Asking {endpoint.model} {len(cases)} requests. Ctrl-C stops, with the figures so far.")
        try:
            with scratch_database():
                for number, case in enumerate(cases, 1):
                    self.stdout.write(f"[{number}/{len(cases)}] {case.name}: ", ending="")
                    self.stdout.flush()
                    results.append(result := try_case(case, endpoint))
                    self.stdout.write(verdict(result))
                    if file:
                        file.write(json.dumps({"model": endpoint.model, **asdict(result)}, ensure_ascii=False) + "\n")
                        file.flush()
                    if len(results) >= min(MAX_SILENT, len(cases)) and not any(r.tokens for r in results[-MAX_SILENT:]):
                        raise CommandError(f"The model cannot be scored. {printable(result.fault)}")
        except KeyboardInterrupt:
            self.stdout.write("stopped")
        if results:
            self.stdout.write(f"\n{endpoint.model}, {len(results)} of {len(all_cases())} requests")
            for label, figure in summary(results):
                self.stdout.write(f"{label:<27}{figure}")


def _chosen(words: list[str]) -> list[Case]:
    tagged = [(case, {case.name, case.group, case.language}) for case in all_cases()]
    if unknown := set(words).difference(*(tags for _case, tags in tagged)):
        raise CommandError(f"No group, language or request is called {', '.join(sorted(unknown))}.")
    return [case for case, tags in tagged if not words or tags.intersection(words)]
