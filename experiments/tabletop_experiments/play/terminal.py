"""Playing by typing."""

import shutil

from tabletop_envs.core import unknown
from tabletop_experiments.play.session import Session

_HELP = "Type a move's number or name, or hint, rules or quit."


def play_in_terminal(session: Session) -> None:
    """Until the game ends, or the person leaves."""
    setup = session.setup
    print(f"You are seat {session.seat}. {_HELP}")
    while not session.state.is_over:
        if session.is_waiting:
            session.let_agent_move()
            seat, name = session.log()[-1]
            print(f"Seat {seat} ({session.names[seat]}): {name}")
            continue
        names = list(session.legal_moves().values())
        print(f"\n{setup.game.describe(session.state.record, setup.config, session.seat)}\n")
        print(_menu(names))
        if (choice := _ask(session, names)) is None:
            return
        session.move(choice)
    print(f"\n{session.state.describe(session.seat)}\n")


def _menu(names: list[str]) -> str:
    entries = [f"{number:>3}  {name}" for number, name in enumerate(names, 1)]
    width = max(map(len, entries)) + 2
    rows = -(-len(entries) // max(1, shutil.get_terminal_size().columns // width))
    lines = ("".join(entry.ljust(width) for entry in entries[row::rows]) for row in range(rows))
    return "\n".join(map(str.rstrip, lines))


def _ask(session: Session, names: list[str]) -> str | None:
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
            print(session.setup.game.rules_text or "This game has no rules text.")
        elif typed == "hint":
            print(_hint(session))
        else:
            print(f"{unknown('move here', typed, names, most=6)}\n{_HELP}" if typed else _HELP)


def _hint(session: Session) -> str:
    try:
        return f"Hint: {session.setup.action_names[session.hint()]}"
    except ValueError as error:
        return f"No hint: {error}"
