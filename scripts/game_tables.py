"""Write the tables of options, actions and observations: `python scripts/game_tables.py`.

On a game's page, the first table under each of those headings takes its facts from the code. Only
its first column, which groups the names into rows, and its last, the meaning, are kept as they are.
A name that the page lacks gets a row, and one that the code lacks is dropped.
"""

import json
import re
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

import tabletop_envs as te
from tabletop_envs.core.options import Integer
from tabletop_envs.core.records import ArrayKind, RecordKind

PAGES = Path(__file__).parents[1] / "docs" / "games"
#: The same in every game, so docs/interface.md has them.
COMMON = "reward", "on_illegal"
FLOAT_BYTES = 4


def page_of(name: str) -> Path:
    return PAGES / f"{name.rpartition('_v')[0]}.md"


def option_facts(setup: te.Setup, keys: list[str]) -> list[str]:
    options = [setup.game.all_options[key] for key in keys]
    values = [
        f"{o.low:,} to {o.high:,}" if isinstance(o, Integer) and o.low < o.high else o.valid
        for o in options
    ]
    defaults = ["None" if o.default is None else json.dumps(o.default) for o in options]
    valid = re.sub(r"'(\w+)'", r'`"\1"`', "; ".join(dict.fromkeys(values)))
    return [valid.removeprefix("one of "), quoted(dict.fromkeys(defaults))]


def action_facts(setup: te.Setup, keys: list[str]) -> list[str]:
    spans = [setup.action_ranges[key] for key in keys]
    numbers = [number for span in spans for number in span]
    if numbers != list(range(numbers[0], numbers[-1] + 1)):
        raise ValueError(f"the ranges {keys} share a row, but do not follow one another")

    def names_in(span: range) -> str:
        names = setup.action_names[span.start : span.stop]
        return quoted(names) if len(names) <= 4 else f"`{names[0]}` to `{names[-1]}`"

    span = " to ".join(map(str, sorted({numbers[0], numbers[-1]})))
    return [span, ", ".join(map(names_in, spans))]


def observation_facts(setup: te.Setup, keys: list[str]) -> list[str]:
    """The plain values, summed, and then the shape of each array of records."""
    plain, shapes = 0, []
    for kind in (setup.layout._parts[key] for key in keys):
        if isinstance(kind, ArrayKind) and isinstance(kind.item, RecordKind):
            shapes.append(f"{kind.length} \N{MULTIPLICATION SIGN} {kind.item.size // FLOAT_BYTES}")
        else:
            plain += kind.size // FLOAT_BYTES
    return [", and ".join([str(plain), *shapes] if plain or not shapes else shapes)]


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def with_table(
    text: str,
    heading: str,
    heads: list[str],
    meanings: dict[str, str],
    facts: Callable[[list[str]], list[str]],
) -> str:
    """`meanings` has every name in the code's order, with the meaning for a row that has none."""
    found = re.search(rf"^## {heading}\n(?:(?![#|]).*\n)*((?:\|.*\n)+)", text, re.M)
    if not found:
        raise ValueError(f"the page needs a table under the heading {heading}")
    unlisted, rows = dict(meanings), []
    for line in found[1].splitlines()[2:]:
        first, *_, meaning = (cell.strip() for cell in line.strip().split("|")[1:-1])
        if keys := [key for key in re.findall("`(.*?)`", first) if key in unlisted]:
            defaults = [unlisted.pop(key) for key in keys]
            rows.append((keys, meaning or defaults[0]))
    rows += [([key], meaning) for key, meaning in unlisted.items()]
    rows.sort(key=lambda row: [*meanings].index(row[0][0]))
    cells = [heads, *([quoted(keys), *facts(keys), meaning] for keys, meaning in rows)]
    lines = [f"| {' | '.join(row)} |\n".replace("|  |", "| |") for row in cells]
    lines.insert(1, "|---" * len(heads) + "|\n")
    return text[: found.start(1)] + "".join(lines) + text[found.end(1) :]


def with_tables(text: str, name: str) -> str:
    """A game's page with its three tables up to date, for the default options."""
    setup = te.Setup(name, {})
    options = {key: o.about for key, o in setup.game.all_options.items() if key not in COMMON}
    ranges = dict.fromkeys(setup.action_ranges, "")
    slices = dict.fromkeys(setup.layout._parts, "")
    for heading, heads, meanings, facts in (
        ("Options", ["option", "values", "default"], options, option_facts),
        ("Actions", ["range", "numbers", "names"], ranges, action_facts),
        ("Observation", ["slice", "values"], slices, observation_facts),
    ):
        text = with_table(text, heading, [*heads, "meaning"], meanings, partial(facts, setup))
    return text


if __name__ == "__main__":
    for game in te.games():
        page = page_of(game)
        page.write_text(with_tables(page.read_text(encoding="utf-8"), game), encoding="utf-8")
