"""What happened, what the mover is asked, and what each choice does."""

from collections.abc import Iterator, Sequence

from tabletop_envs.core import Decision, Event
from tabletop_envs.core.words import counted, joined, sentence, their, who
from tabletop_envs.games.terra import text
from tabletop_envs.games.terra.areas import AREAS
from tabletop_envs.games.terra.config import TerraConfig
from tabletop_envs.games.terra.rules import points_for
from tabletop_envs.games.terra.spots import NUM_AREAS, PASS, bar_of, spot_on
from tabletop_envs.games.terra.state import CARDS_PER_GAME, TerraState


def narrate(move: Sequence[Decision[TerraState]], config: TerraConfig, seat: int) -> Iterator[str]:
    ((before, action, after, _),) = move
    mover = before.player
    if before.steps == 0:
        yield _new_card(before, config)
    if action == PASS:
        yield sentence(f"{who(mover, seat)} passed")
    else:
        marker = f"{their(mover, seat)} last" if before.players[mover].in_hand == 1 else "a"
        deed = f"{who(mover, seat)} put {marker} marker on {_spot(config, action)}"
        yield Event(sentence(deed), [action])
    if after.cards_scored > before.cards_scored:
        yield from _answers(after, config)
        yield from (_score(after, config, other, seat) for other in range(after.num_players))
        if after.cards_scored < CARDS_PER_GAME:
            yield _new_card(after, config)


def _spot(config: TerraConfig, spot: int) -> str:
    name = text.spot_name(config, spot)
    return name if spot < NUM_AREAS else f'"{name}"'


def _topic(s: TerraState, config: TerraConfig) -> str:
    return config.cards[s.dealt[s.cards_scored]].topic


def _new_card(s: TerraState, config: TerraConfig) -> str:
    return sentence(f"Card {s.cards_scored + 1} of {CARDS_PER_GAME} came up", [_topic(s, config)])


def _answers(s: TerraState, config: TerraConfig) -> Iterator[str]:
    card, scored = config.cards[s.dealt[s.cards_scored - 1]], s.last_card
    areas = joined(AREAS[area].name for area in scored.answers.areas[: scored.face.num_areas])
    yield sentence(f"The card was scored, and the answer on the map was {areas}")
    for asked, answer in zip(card.questions, scored.answers.questions, strict=True):
        spaces = range(answer.low, answer.high + 1)
        result = joined(_spot(config, spot_on(asked.answer.bar, space)) for space in spaces)
        if scored.answers.are_imagined:
            yield sentence(f'The answer to "{asked.text}" lay on {result}')
        else:
            figure = text.figure_of(asked, answer, config)
            yield sentence(f'The answer to "{asked.text}" was {figure}, which lies on {result}')


def _score(s: TerraState, config: TerraConfig, owner: int, seat: int) -> str:
    player = s.players[owner]
    spots = player.last_placed.spots[: player.last_placed.count]
    points = {_spot(config, spot): points_for(s.last_card, spot) for spot in spots}
    parts = [f"{won} for {spot}" for spot, won in points.items() if won]
    if missed := [spot for spot, won in points.items() if not won]:
        markers = "marker went" if len(missed) == 1 else "markers went"
        parts.append(f"nothing for {joined(missed)}, whose {markers} to the pool")
    scored = f"scored {counted(sum(points.values()), 'point')}, for a total of {player.score}"
    return sentence(f"{who(owner, seat)} {scored}", parts)


def question(s: TerraState, config: TerraConfig) -> str:
    player = s.players[s.player]
    marker = "your last marker" if player.in_hand == 1 else f"one of your {player.in_hand} markers"
    passing = " Or will you pass?" * bool(player.placed.count)
    return f"{_topic(s, config)}: Where will you put {marker}?{passing}"


def label(s: TerraState, config: TerraConfig, action: int) -> str:
    if action == PASS:
        return "Pass: place no more markers on this card."
    if action < NUM_AREAS:
        return f"Put a marker on {text.glossed(AREAS[action])}."
    asked = config.cards[s.dealt[s.cards_scored]].questions[bar_of(action) != s.card.face.bars[0]]
    return f'Put a marker on {_spot(config, action)}, in answer to "{asked.text}"'
