"""When an option's choice is renamed, the cards that compare with it follow."""

from collections.abc import Mapping

from graphs.cards.branches import Switch
from graphs.cards.compare import Compare
from graphs.document.graph import Card, Graph, Json, Link

# By option: the new text for each old one, in lower case.
Renames = Mapping[str, Mapping[str, str]]


def renamed_choices(before: list[Json], after: list[Json]) -> Renames:
    """A choice counts as renamed where one that is gone and one that is new stand in the same place."""
    old, renames = {option["name"]: option["choices"] for option in before}, {}
    for option in after:
        earlier, choices = old.get(option["name"], []), option["choices"]
        pairs = zip(earlier, choices, strict=True) if len(earlier) == len(choices) else ()
        renames[option["name"]] = {
            was.casefold(): now for was, now in pairs if was not in choices and now not in earlier
        }
    return renames


def with_renamed_choices(graph: Graph, renames: Renames) -> Graph:
    def renamed(card: Card, text: str) -> str:
        return renames.get(str(card.fields.get("value")).strip("{}"), {}).get(text.strip().casefold(), text)

    def changed(card: Card) -> Card:
        if card.type == Compare.type and card.fields["test"] in ("=", "!="):
            return card.model_copy(update={"fields": card.fields | {"to": renamed(card, card.fields["to"])}})
        if card.type == Switch.type:
            cases = [renamed(card, case) for case in card.fields["cases"]]
            return card.model_copy(update={"fields": card.fields | {"cases": cases}})
        return card

    def relinked(link: Link) -> Link:
        source = graph.by_id[link.source]
        return link.model_copy(update={"port": renamed(source, link.port)}) if source.type == Switch.type else link

    return graph.with_parts(map(changed, graph.cards), map(relinked, graph.links))
