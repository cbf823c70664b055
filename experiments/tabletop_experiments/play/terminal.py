"""Playing by typing."""

import shutil
import textwrap

from tabletop_envs.core import unknown
from tabletop_experiments.play.session import Session

_HELP = "Type a move's number or name, or hint, labels, rules or quit."
#: More choices than this are listed by name alone, so that the position stays in sight.
_MOST_LABELS = 36


def play_in_terminal(session: Session) -> None:
    """Until the game ends, or the person leaves."""
    setup, seat, told = session.setup, session.seat, 0
    others = [f"Seat {n} is {name}." for n, name in enumerate(session.names) if n != seat]
    print(f"You are seat {seat}.", *others, _HELP)
    while True:
        while session.is_waiting:
            session.let_agent_move()
        state = session.state
        print(f"\n{setup.game.describe(state.record, setup.config, seat)}\n")
        events = state.events(seat)
        for event in events[told:]:
            print(_wrapped(event, "- "))
        told = len(events)
        if state.is_over:
            return
        labels = {state.action_name(action): label for action, label in state.labels().items()}
        print(f"\n{_wrapped(state.question())}")
        print(_labelled(labels) if len(labels) <= _MOST_LABELS else _in_columns([*labels]))
        if (choice := _ask(session, labels)) is None:
            return
        session.move(choice)


def _wrapped(text: str, opening: str = "") -> str:
    width = max(40, shutil.get_terminal_size().columns)
    return textwrap.fill(text, width, initial_indent=opening, subsequent_indent=" " * len(opening))


def _labelled(labels: dict[str, str]) -> str:
    return "\n".join(
        _wrapped(name if label == name else f"{name}: {label}", f"{number:>3}  ")
        for number, (name, label) in enumerate(labels.items(), 1)
    )


def _in_columns(names: list[str]) -> str:
    entries = [f"{number:>3}  {name}" for number, name in enumerate(names, 1)]
    width = max(map(len, entries)) + 2
    rows = -(-len(entries) // max(1, shutil.get_terminal_size().columns // width))
    lines = ("".join(entry.ljust(width) for entry in entries[row::rows]) for row in range(rows))
    return "\n".join(map(str.rstrip, lines))


def _ask(session: Session, labels: dict[str, str]) -> str | None:
    names = [*labels]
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
        elif typed == "labels":
            print(_labelled(labels))
        elif typed == "hint":
            print(_hint(session))
        else:
            print(f"{unknown('move here', typed, names, most=6)}\n{_HELP}" if typed else _HELP)


def _hint(session: Session) -> str:
    try:
        hints = session.hints()
    except ValueError as error:
        return f"No hint: {error}"
    return "\n".join(
        f"Hint: {session.setup.action_names[action]}"
        + ("" if chance is None else f" (you win {chance:.0%})")
        + f". {plan}" * bool(plan)
        for action, chance, _, plan in hints
    )
