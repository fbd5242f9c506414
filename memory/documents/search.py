"""Finds passages with the database's full-text index: FTS5 on SQLite, and a GIN index on PostgreSQL.

Either database would rank every passage that holds a common word. So each term is asked for a limited number of
passages, the rare terms choose the candidates, and only those are ranked.
"""

from collections import Counter
from collections.abc import Collection
from itertools import islice

from django.db import connection

from memory.documents.models import Passage
from memory.relevance import terms_of, weight

# Of a long question, this many terms are looked up, until that many have matched.
MAX_LOOKUPS, MAX_TERMS = 60, 12
# A term that is in this many passages counts as common.
MAX_MATCHES = 150
MAX_CANDIDATES = 60
# A passage has to hold this share of the question's terms, or at least two.
LEAST_SHARE = 1 / 3

QUERIES = {
    "sqlite": "SELECT id FROM passage_index CROSS JOIN documents_passage ON id = passage_index.rowid "
    "WHERE passage_index MATCH %s AND document_id IN ({documents}) LIMIT %s",
    "postgresql": "SELECT id FROM documents_passage "
    "WHERE vector @@ %s::tsquery AND document_id IN ({documents}) LIMIT %s",
}


def server_term(server_id: int) -> str:
    """Every passage has its server's, so that FTS5 skips other servers' passages. PostgreSQL does that by document."""
    return f"0s{server_id}"


def search(question: str, server_id: int, document_ids: Collection[int], *, limit: int) -> list[Passage]:
    """Best first."""
    terms = _from_both_ends(terms_of(question))[:MAX_LOOKUPS]
    looked_up = ((term, _holding([term], server_id, document_ids)) for term in terms)
    matches = dict(islice(((term, ids) for term, ids in looked_up if ids), MAX_TERMS))
    weights = {term: weight(len(ids), MAX_MATCHES) for term, ids in matches.items()}
    common = [term for term, ids in matches.items() if len(ids) == MAX_MATCHES]
    scores: Counter[int] = Counter()
    for term, ids in matches.items():
        scores.update(dict.fromkeys(ids, weights[term]))
    candidates = {key for key, _score in scores.most_common(MAX_CANDIDATES)}
    if common and len(matches) > 1:
        # Only some of a common term's passages were listed, and the best may be among the others.
        rarest = min(matches, key=lambda term: len(matches[term]))
        candidates.update(_holding(list({rarest, *common}), server_id, document_ids)[:MAX_CANDIDATES])
    rows = Passage.objects.filter(pk__in=candidates).values_list("pk", "terms")
    held = {key: weights.keys() & text.split() for key, text in rows}
    good = [key for key, shared in held.items() if len(shared) >= min(2, LEAST_SHARE * len(terms))]
    best = sorted(good, key=lambda key: (-sum(weights[term] for term in sorted(held[key])), key))[:limit]
    found = Passage.objects.in_bulk(best)
    return [found[key] for key in best if key in found]


def _from_both_ends(terms: list[str]) -> list[str]:
    """In a long message, the question usually comes first or last."""
    return list(dict.fromkeys(term for pair in zip(terms[::-1], terms, strict=True) for term in pair))


def _holding(terms: list[str], server_id: int, document_ids: Collection[int]) -> list[int]:
    """A term has only letters and digits, so quoting it is enough."""
    if connection.vendor == "sqlite":
        wanted = " AND ".join(f'"{term}"' for term in (*terms, server_term(server_id)))
    else:
        wanted = " & ".join(f"'{term}'" for term in terms)
    sql = QUERIES[connection.vendor].format(documents=", ".join(["%s"] * len(document_ids)))
    with connection.cursor() as cursor:
        cursor.execute(sql, [wanted, *document_ids, MAX_MATCHES])
        return [row[0] for row in cursor.fetchall()]
