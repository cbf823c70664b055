"""Build Terra's map and deck from public-domain data. See docs/games/terra-decks.md."""

import argparse
import json
import re
import sys
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from cards import Card, Entry, UnusableError
from corrections import CREDIT, corrected
from country_cards import deal_countries, find_countries, named_cards
from place_cards import Places
from sources import CREDITS, factbook
from topics import SPELLINGS
from world import World

FORMAT = 1
DATA = Path(__file__).parents[2] / "tabletop_envs" / "games" / "terra" / "data"
DIFFICULTIES = ("easy", "medium", "hard", "hardest")


def build_deck(world: World, folder: Path) -> list[Card]:
    entries = {code: Entry(code, fields) for code, fields in factbook().items()}
    countries = find_countries(world, entries)
    cards = [
        card for recipe in Places(world, entries, folder).recipes() if (card := _attempt(recipe))
    ]
    used: Counter[str] = Counter()
    for code, recipe in named_cards(countries):
        if card := _attempt(recipe):
            cards.append(card)
            used[code] += 1
    cards += deal_countries(countries, world, used)
    cards.sort(key=lambda card: (card.kind, card.topic))
    return corrected([replace(card, topic=respelt(card.topic)) for card in cards])


def _attempt(recipe: Callable[[], Card]) -> Card | None:
    try:
        return recipe()
    except UnusableError as reason:
        print(f"left out: {reason}", file=sys.stderr)
        return None


def respelt(text: str) -> str:
    names = "|".join(map(re.escape, SPELLINGS))
    return re.sub(rf"\b({names})\b", lambda found: SPELLINGS[found[0]], text)


def describe_card(card: Card) -> dict[str, Any]:
    return {
        "topic": card.topic,
        "kind": card.kind,
        "difficulty": DIFFICULTIES[card.difficulty],
        **asdict(card.place),
        "questions": [
            {key: value for key, value in asdict(q).items() if value} for q in card.questions
        ],
    }


def write(path: Path, sources: dict[str, str], key: str, items: list[dict[str, Any]]) -> None:
    """JSON with one item to a line, so that a rebuild makes a readable diff."""
    head = json.dumps({"format": FORMAT, "credits": sources}, indent=1).removesuffix("\n}")
    lines = ",\n".join(
        json.dumps(item, ensure_ascii=False, separators=(",", ":")) for item in items
    )
    path.write_text(f'{head},\n "{key}": [\n{lines}\n]}}\n', encoding="utf-8")
    print(f"{path}: {len(items)} {key}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "natural_earth",
        type=Path,
        help="a folder with Natural Earth's shapefiles somewhere under it",
    )
    parser.add_argument("--out", type=Path, default=DATA)
    args = parser.parse_args()
    world = World(args.natural_earth)
    write(
        args.out / "map.json",
        {"Natural Earth": CREDITS["Natural Earth"]},
        "areas",
        world.describe_areas(),
    )
    write(
        args.out / "deck.json",
        CREDITS | CREDIT,
        "cards",
        [describe_card(c) for c in build_deck(world, args.natural_earth)],
    )


if __name__ == "__main__":
    main()
