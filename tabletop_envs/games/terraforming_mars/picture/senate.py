"""Turmoil: the government, the parties and the global events."""

from tabletop_envs.core.drawing import Box, Picture
from tabletop_envs.core.drawing import palette as colours
from tabletop_envs.core.words import listed
from tabletop_envs.games.terraforming_mars.actions import PARTY
from tabletop_envs.games.terraforming_mars.content import senate as declared
from tabletop_envs.games.terraforming_mars.modules.turmoil.politics import influence
from tabletop_envs.games.terraforming_mars.modules.turmoil.text import owner_name
from tabletop_envs.games.terraforming_mars.picture.signs import draw_owner
from tabletop_envs.games.terraforming_mars.state import MarsState, Senate
from tabletop_envs.games.terraforming_mars.terms import NO_EVENT, NOBODY, Party, word


def draw_senate(picture: Picture, box: Box, s: MarsState) -> None:
    senate = s.senate
    parties = Box(box.x, box.y, 830, 78)
    for party, cell in zip(Party, parties.grid(len(Party), gap=6), strict=True):
        _party(picture, cell, senate, party)
    ruling = f"{word(senate.ruling)} in power: {declared.POLICIES[senate.ruling]}."
    ruling += f" Chair: {owner_name(senate.chairman)}."
    picture.write(ruling, (box.x, parties.bottom + 15), 13, bold=True, width=parties.width)
    seats = range(s.num_players)
    counts = {
        "lobby": [int(senate.in_lobby[seat]) for seat in seats],
        "reserve": [senate.reserve[seat] for seat in seats],
        "influence": [influence(s, seat) for seat in seats],
    }
    line = " · ".join(f"{name} {' / '.join(map(str, row))}" for name, row in counts.items())
    picture.write(f"By seat: {line}", (box.x, parties.bottom + 36), 13, width=parties.width)
    events = Box(parties.right + 10, box.y, box.width - parties.width - 10, box.height)
    for when, cell in zip(("current", "coming", "distant"), events.grid(3, gap=6), strict=True):
        number = getattr(senate, when)
        picture.panel(cell, about="" if number == NO_EVENT else _about_event(when, number))
        picture.write(f"{when} event", (cell.x + 7, cell.y + 12), 11, colours.MUTED)
        if number != NO_EVENT:
            event, width = declared.GLOBAL_EVENTS[number], cell.width - 14
            picture.write(event.name, (cell.x + 7, cell.y + 28), 13, bold=True, width=width)
            picture.paragraph(event.description, Box(cell.x + 7, cell.y + 38, width, 88), 14)


def _about_event(when: str, number: int) -> str:
    event = declared.GLOBAL_EVENTS[number]
    backs = f"\nOnce it is current, it backs {word(event.on_current)}." * (when != "current")
    return f"{event.name} ({when} event)\n{event.description}{backs}"


def _party(picture: Picture, box: Box, senate: Senate, party: Party) -> None:
    is_dominant, leader = party == senate.dominant, senate.leaders[party]
    fill = colours.tint(colours.YELLOW, 0.55) if is_dominant else colours.WHITE
    notes = ["dominant"] * is_dominant + [f"{owner_name(leader)} leads"] * (leader != NOBODY)
    members = [(owner, count) for owner, count in enumerate(senate.delegates[party]) if count]
    delegates = listed((f"{owner_name(owner)} has {count}" for owner, count in members), "none")
    about = (
        f"{listed([word(party), *notes])}\nDelegates: {delegates}.\n"
        f"Bonus when it comes to rule: {declared.RULING_BONUSES[party].text}.\n"
        f"Policy: {declared.POLICIES[party]}."
    )
    picture.draw(box, fill, colours.RULE, actions=[PARTY[party]], about=about)
    picture.write(word(party), (box.x + 7, box.y + 12), 15, bold=True)
    picture.write(
        ", ".join(notes), (box.x + 7, box.y + 27), 11, colours.MUTED, width=box.width - 12
    )
    cells = Box(box.x + 6, box.y + 36, box.width - 10, 38).grid(3, 2)
    for (owner, count), cell in zip(members, cells, strict=False):
        draw_owner(picture, owner, (cell.x + 8, cell.centre[1]), 8)
        picture.write(f"x{count}", (cell.x + 18, cell.centre[1]), 12)
