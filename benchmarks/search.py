"""Searches 100,000 passages of one server. Set DATABASE_URL to an empty PostgreSQL database to measure that."""

import itertools
import os
import random
import statistics
import tempfile
import time

PASSAGES, WORDS, VOCABULARY, QUESTIONS = 100_000, 60, 50_000, 200


def main() -> None:
    import django

    django.setup()
    from django.db import connection, transaction

    from memory.documents.models import Document, Passage
    from memory.documents.search import search, server_term
    from tomori.installation.upgrading import run_migrations
    from tomori.servers.models import Server

    run_migrations()
    chance, words = random.Random(1), [f"w{number}" for number in range(VOCABULARY)]
    # As in a language, the nth word is used 1/n as often as the first. Stop words would be the first 50.
    weights = list(itertools.accumulate(1 / (50 + rank) for rank in range(VOCABULARY)))
    server = Server.objects.create(pk=1)
    documents = [Document.objects.create(server=server, title=str(number)).pk for number in range(50)]
    texts = [" ".join(dict.fromkeys(chance.choices(words, cum_weights=weights, k=WORDS))) for _ in range(PASSAGES)]
    with transaction.atomic():
        Passage.objects.bulk_create(
            (
                Passage(document_id=chance.choice(documents), text=text, terms=f"{server_term(1)} {text}")
                for text in texts
            ),
            batch_size=2000,
        )
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")

    kinds = {
        "five words of one passage": lambda text: chance.sample(text.split(), 5),
        "twelve of the commonest words": lambda _text: chance.sample(words[:30], 12),
    }
    for kind, ask in kinds.items():
        times, hits = [], 0
        for text in chance.sample(texts, QUESTIONS):
            question, started = " ".join(ask(text)), time.perf_counter()
            found = search(question, 1, documents, limit=4)
            times.append((time.perf_counter() - started) * 1000)
            hits += text in [each.text for each in found]
        figures = f"median {statistics.median(times):.0f} ms, p95 {statistics.quantiles(times, n=20)[-1]:.0f} ms"
        print(
            f"{connection.vendor}, {kind}: {figures}"
            + (f", found {hits} of {QUESTIONS}" if "one" in kind.split() else "")
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"TOMORI_DATA_DIR": folder, "DJANGO_SETTINGS_MODULE": "tomori.settings"}
        main()
