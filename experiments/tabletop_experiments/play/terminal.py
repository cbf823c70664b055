"""Playing by typing."""

import shutil

from tabletop_envs.core.options import unknown
from tabletop_experiments.play.sitting import Sitting

_HELP = "Type a move's number or name, or hint, rules or quit."


def play_in_terminal(sitting: Sitting) -> None:
    """Until the game ends, or the person leaves."""
    state, setup = sitting.state, sitting.setup
    print(f"You are seat {sitting.seat}. {_HELP}")
    while not state.is_over:
        if sitting.is_waiting:
            sitting.let_agent_move()
            seat, name = sitting.log()[-1]
            print(f"Seat {seat} ({sitting.names[seat]}): {name}")
            continue
        names = list(sitting.legal_moves().values())
        print(f"\n{setup.game.describe(state.record, setup.config, sitting.seat)}\n")
        print(_menu(names))
        if (choice := _ask(sitting, names)) is None:
            return
        sitting.move(choice)
    print(f"\n{state.describe(sitting.seat)}\n")


def _menu(names: list[str]) -> str:
    entries = [f"{number:>3}  {name}" for number, name in enumerate(names, 1)]
    width = max(map(len, entries)) + 2
    rows = -(-len(entries) // max(1, shutil.get_terminal_size().columns // width))
    lines = ("".join(entry.ljust(width) for entry in entries[row::rows]) for row in range(rows))
    return "\n".join(map(str.rstrip, lines))


def _ask(sitting: Sitting, names: list[str]) -> str | None:
    meanings = {str(number): name for number, name in enumerate(names, 1)}
    meanings |= {name.casefold(): name for name in names}
    while True:
        try:
            typed = " ".join(input("Your move: ").casefold().split())
        except (EOFError, KeyboardInterrupt):
            print()
            return None
        if typed in meanings:
            return meanings[typed]
        if typed == "quit":
            return None
        if typed == "rules":
            print(sitting.setup.game.rules_text or "This game has no rules text.")
        elif typed == "hint":
            print(_hint(sitting))
        else:
            print(f"{unknown('move here', typed, names, most=6)}\n{_HELP}" if typed else _HELP)


def _hint(sitting: Sitting) -> str:
    try:
        return f"Hint: {sitting.setup.action_names[sitting.hint()]}"
    except ValueError as error:
        return f"No hint: {error}"
