"""Unearth positions, set up by name. Every change takes its pieces from somewhere."""

import tabletop_envs as te
from tabletop_envs.core import roll
from tabletop_envs.core.words import title
from tabletop_envs.games.unearth import tableau
from tabletop_envs.games.unearth.actions import DIE_NAMES
from tabletop_envs.games.unearth.claims import set_value
from tabletop_envs.games.unearth.components import FACES, RUIN_NAMES, Card, Stone, Wonder
from tabletop_envs.games.unearth.grid import HEX_NAMES
from tabletop_envs.games.unearth.state import NO_RUIN, Phase
from tabletop_envs.games.unearth.supply import pour
from tabletop_envs.games.unearth.turns import begin_turn

STONES = dict(zip("RYBK", Stone, strict=True))
CARDS = {title(card): card for card in Card}
WONDERS = {title(wonder): wonder for wonder in Wonder}
#: The hexes around g8, starting in the centre of the tableau.
RING = "g7", "f8", "f9", "g9", "h8", "h7"
#: Named Wonders that a position displays unless it says otherwise. Only one colour meets them.
_TEMPLES = [wonder for wonder in Wonder if "TEMPLE" in wonder.name]
_FILLERS = [*_TEMPLES, Wonder.CRUMBLING_MEMORIAL, Wonder.PALACE_OF_RELICS]


def ruins(*names):
    return sum(1 << RUIN_NAMES.index(name) for name in names)


class Table:
    """Seat 0 begins a turn. Nobody has a card, and the Ruins have no stones."""

    def __init__(self, players=2, sites=("green 17", "purple 17", "peach 9", "grey 15"), **options):
        self.state = te.new_game("unearth_v0", 0, num_players=players, **options)
        self.s = s = self.state.record
        self.players = list(s.players[:players])
        for site in s.sites:
            pour(site.stones, s.bag)
            site.ruin = NO_RUIN
        for site, name in zip(s.sites, sites, strict=False):
            site.ruin = RUIN_NAMES.index(name)
        rest = [name for name in reversed(RUIN_NAMES[:25]) if name not in sites]
        for player in self.players:
            pour(player.hand, s.deck)
            player.dealt = ruins(rest.pop(0))
        for player in self.players:
            player.deck_limit = s.deck
        removed = s.removed.bit_count()
        s.removed, s.ruins_deck = ruins(*rest[:removed]), ruins(*rest[removed:])
        self.show()
        begin_turn(s, 0)

    def show(self, *names):
        """Display these Named Wonders, and enough others."""
        built = sum(player.wonders for player in self.players)
        wanted = dict.fromkeys([*(WONDERS[name] for name in names), *_FILLERS])
        free = [wonder for wonder in wanted if not built >> wonder & 1]
        count = len(self.players) + 2 - built.bit_count()
        self.s.display = sum(1 << wonder for wonder in free[:count])
        return self

    def cards(self, *names, seat=0):
        for name in names:
            self.s.deck[CARDS[name]] -= 1
            self.players[seat].hand[CARDS[name]] += 1
        return self

    def dice(self, site, seat=0, **values):
        for name, value in values.items():
            self.die(name, seat).site = site - 1
            set_value(self.s, seat, DIE_NAMES.index(name), value)
        return self

    def stones_on(self, site, letters):
        for letter in letters:
            self.s.bag[STONES[letter]] -= 1
            self.s.sites[site - 1].stones[STONES[letter]] += 1
        return self

    def stones(self, letters, hexes=RING, seat=0):
        board = self.players[seat].tableau
        for letter, name in zip(letters, hexes, strict=False):
            self.s.bag[STONES[letter]] -= 1
            tableau.put_stone(board, HEX_NAMES.index(name), STONES[letter])
        tableau.survey(board)
        return self

    def empty_bag(self, seat, leaving=""):
        """Into an empty tableau, from the centre outwards, so that there is no ring."""
        counts = zip(STONES, self.s.bag, strict=True)
        letters = "".join(letter * (count - leaving.count(letter)) for letter, count in counts)
        return self.stones(letters, HEX_NAMES, seat)

    def built(self, *names, seat=0):
        """One Named Wonder or two, in rings around g8 and f10."""
        player = self.players[seat]
        self.stones("RYBKRY", seat=seat)
        if len(names) > 1:
            self.stones("BKRY", ("e10", "e11", "f11", "g10"), seat)
        for name, spot in zip(names, ("g8", "f10"), strict=False):
            tableau.put_wonder(player.tableau, HEX_NAMES.index(spot))
            player.wonders |= 1 << WONDERS[name]
        tableau.survey(player.tableau)
        return self.show()

    def last_ruins(self, end_of_age, *, has_come_up=False):
        """Box the deck, so that the End of Age card is next."""
        s = self.s
        s.boxed, s.ruins_deck = s.boxed | s.ruins_deck, 0
        s.end_of_age, s.age_has_ended = end_of_age, has_come_up
        return self

    def throws(self, **wanted):
        """Load the dice: the next throws, with no other chance between them, are these."""
        faces = [FACES[DIE_NAMES.index(name.rstrip("_"))] for name in wanted]
        for seed in range(100_000):
            self.s.rng = seed
            if [roll(self.s, count) for count in faces] == [*wanted.values()]:
                self.s.rng = seed
                return self
        raise AssertionError(f"no seed throws {wanted}")

    def play(self, *moves):
        """An empty hand is passed over, as at the start of a real turn."""
        for move in moves:
            self._skip_empty_hand()
            self.state.check()
            self.state.apply(move)
            self.state.check()
        return self

    def _skip_empty_hand(self):
        is_set_up = not self.s.steps
        if is_set_up and self.s.phase == Phase.PLAY_CARD and not self.hand(0):
            self.state.apply("play no more cards")

    @property
    def moves(self):
        self._skip_empty_hand()
        return [self.state.action_name(action) for action in self.state.legal_actions()]

    def die(self, name, seat=0):
        return self.players[seat].dice[DIE_NAMES.index(name)]

    def hand(self, seat):
        return sum(self.players[seat].hand)

    def seen(self, name, seat=0):
        """A named slice of an observation."""
        return self.state.observe(seat)[self.state.setup.observation_slices[name]].tolist()


def take(table, letter, spot=None):
    """The mover rolls low with a d6 on site 1, where only this stone lies."""
    table.stones_on(1, letter).throws(d6a=1).play("roll d6 on site 1")
    return table.play(f"place on {spot}") if spot else table


def close_ring(letters, *display):
    return take(Table().show(*display).stones(letters[:5]), letters[5], RING[5])
