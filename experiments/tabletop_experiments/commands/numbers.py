"""Show what -o changes=FILE can change, in the form of such a file."""

import json
from typing import Any

from tabletop_experiments.commands.common import Parser, Report


def declare(parser: Parser) -> None:
    parser.add_argument("game", metavar="GAME")
    about = "cards or the like; without any, all their names are listed"
    parser.add_argument("names", nargs="*", metavar="NAME", help=about)


def run(game: str, names: list[str]) -> Report:
    from tabletop_experiments.comparison import changes_option

    option = changes_option(game)
    if not names:
        return Report("\n".join(option.names), {"names": [*option.names]})
    found: dict[str, Any] = {}
    lines = []
    for name in dict.fromkeys(map(option.find, names)):
        lines += ["", f'["{name}"]  # {option.describe(name)}'.removesuffix("  # ")]
        found[name] = {}
        for key, number in option.numbers(name).items():
            found[name][key] = {"printed": number.default, "valid": number.valid}
            value = json.dumps("none" if number.default is None else number.default)
            lines.append(f"{f'{key} = {value}':<32}  # {number.valid}")
    return Report("\n".join(lines[1:]), {"numbers": found})
