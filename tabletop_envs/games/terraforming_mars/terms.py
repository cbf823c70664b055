"""The game's vocabulary, shared by the declarations, the rules and the text."""

from enum import IntEnum, IntFlag, auto

MAX_SEATS = 5
#: The owner of neutral tiles and delegates, and the side that the World Government acts for.
NEUTRAL = MAX_SEATS
NOBODY = -1
NO_CARD = -1
NO_HEX = -1
NO_EVENT = -1


class Module(IntEnum):
    """Each but the base game is an option of that name. A new one goes last."""

    BASE = 0
    CORPORATE_ERA = 1
    PRELUDE = 2
    VENUS = 3
    TURMOIL = 4
    COLONIES = 5


#: These have their actions and their parts of an observation in every game, even when they are off.
#: Any later module has them only when it is on, so that adding one changes no other game.
FIRST_MODULES = range(Module.TURMOIL + 1)


class Phase(IntEnum):
    SETUP = 0
    PRELUDE = 1
    RESEARCH = 2
    ACTION = 3
    SOLAR = 4
    FINAL_GREENERIES = 5


class SoloGoal(IntEnum):
    TERRAFORM = 0
    TR63 = 1


class Kind(IntEnum):
    AUTOMATED = 0
    ACTIVE = 1
    EVENT = 2
    CORPORATION = 3
    PRELUDE = 4


class Deck(IntEnum):
    PROJECTS = 0
    PRELUDES = 1
    CORPORATIONS = 2


class Resource(IntEnum):
    MC = 0
    STEEL = 1
    TITANIUM = 2
    PLANTS = 3
    ENERGY = 4
    HEAT = 5


class Token(IntEnum):
    """A resource that lies on a card."""

    NONE = 0
    MICROBES = 1
    ANIMALS = 2
    FLOATERS = 3
    SCIENCE = 4
    FIGHTERS = 5
    ASTEROIDS = 6
    PRESERVATION = 7
    ANY = 8
    CAMPS = 9


class Currency(IntEnum):
    """What can stand in for mc, in the order in which a payer is asked."""

    MICROBES = 0
    FLOATERS = 1
    TITANIUM = 2
    STEEL = 3
    HEAT = 4


class Tag(IntEnum):
    BUILDING = 0
    SPACE = 1
    SCIENCE = 2
    POWER = 3
    EARTH = 4
    JOVIAN = 5
    PLANT = 6
    MICROBE = 7
    ANIMAL = 8
    CITY = 9
    VENUS = 10
    WILD = 11


#: A card's icons are a bit for each of its tags, and this bit if it shows a floater.
FLOATER_ICON = len(Tag)


class Parameter(IntEnum):
    TEMPERATURE = 0
    OXYGEN = 1
    OCEANS = 2
    VENUS = 3


class Tile(IntEnum):
    NONE = 0
    OCEAN = 1
    GREENERY = 2
    CITY = 3
    SPECIAL = 4


class Map(IntEnum):
    THARSIS = 0
    HELLAS = 1
    ELYSIUM = 2


class Site(IntEnum):
    """Where a tile may go."""

    USUAL = 0
    LAND = 1
    OCEAN_HEX = 2
    ISOLATED = 3
    VOLCANIC = 4
    NOCTIS = 5
    METAL = 6
    METAL_BY_OWN_TILE = 7
    BY_GREENERY = 8
    BY_CITY = 9
    BY_TWO_CITIES = 10


class Outpost(IntEnum):
    """A city's space off Mars."""

    GANYMEDE_COLONY = 0
    PHOBOS_SPACE_HAVEN = 1
    LUNA_METROPOLIS = 2
    DAWN_CITY = 3
    STRATOPOLIS = 4
    MAXWELL_BASE = 5


class Party(IntEnum):
    """In clockwise order."""

    MARS_FIRST = 0
    KELVINISTS = 1
    REDS = 2
    GREENS = 3
    UNITY = 4
    SCIENTISTS = 5


class Colony(IntEnum):
    """A colony tile."""

    CALLISTO = 0
    CERES = 1
    ENCELADUS = 2
    EUROPA = 3
    GANYMEDE = 4
    IO = 5
    LUNA = 6
    MIRANDA = 7
    PLUTO = 8
    TITAN = 9
    TRITON = 10


class Perk(IntEnum):
    """A lasting effect that is a number, which the rule concerned looks up."""

    DISCOUNT = 0
    LEEWAY = 1
    VENUS_LEEWAY = 2
    STEEL_VALUE = 3
    TITANIUM_VALUE = 4
    CHEAP_GREENERY = 5
    CHEAP_POWER_PLANT = 6
    CHEAP_RESEARCH = 7
    OCEAN_BONUS = 8
    INFLUENCE = 9
    HEAT_PAYS = 10
    MICROBES_PAY = 11
    FLOATERS_PAY = 12
    PRODUCTION_PAYS = 13
    PROTECTED_HABITATS = 14
    SAFE_HERE = 15
    DEAR_RESEARCH = 16
    CHEAP_TRADE = 17
    TRADE_BOOST = 18
    FLOATERS_HEAT = 19


class Happening(IntEnum):
    """What a card's trigger can wait for."""

    TAG = 0
    EVENT = 1
    SPACE_EVENT = 2
    COSTLY_PROJECT = 3
    SCORING_CARD = 4
    STANDARD_PROJECT = 5
    CITY = 6
    CITY_ON_MARS = 7
    OCEAN = 8
    GREENERY = 9
    TILE_ON_METAL = 10
    VENUS_STEP = 11
    PRODUCTION_PHASE = 12
    COSTLY_CARD = 13
    NEW_TAG = 14
    COLONY = 15


class Count(IntEnum):
    """Something that cards, milestones, awards and global events count. Most take an argument."""

    NOTHING = 0
    PICKED = auto()
    HERE = auto()
    PARAMETER = auto()
    RATING = auto()
    RATING_RAISED = auto()
    STOCK = auto()
    PRODUCTION = auto()
    LOWEST_PRODUCTION = auto()
    HIGHEST_PRODUCTION = auto()
    IS_LOWEST_PRODUCTION = auto()
    HAND = auto()
    SOLO = auto()

    TAGS = auto()
    PRINTED_TAGS = auto()
    OPPONENTS_TAGS = auto()
    EVERYONES_TAGS = auto()
    DIFFERENT_TAGS = auto()
    DIFFERENT_PRINTED_TAGS = auto()

    CARDS = auto()
    EVERYONES_EVENTS = auto()
    CARDS_WITH_REQUIREMENTS = auto()
    COSTLY_CARDS = auto()
    TOKENS = auto()

    CITIES = auto()
    CITIES_ON_MARS = auto()
    OWN_TILES = auto()
    OWN_TILES_FROM_ROW = auto()
    OWN_TILES_BY_OCEANS = auto()
    FREE_HEXES_BY_OWN_TILES = auto()
    NEIGHBOURS = auto()

    SUPPORT = auto()
    CHAIR = auto()
    PARTIES_LED = auto()
    PARTIES_JOINED = auto()
    LOWEST_RATING = auto()

    OWN_COLONIES = auto()
    COLONIES = auto()
    UNTAGGED_CARDS = auto()


class Target(IntFlag):
    """Narrows the cards that can take a resource, or the players who can lose one."""

    ANY = 0
    VENUS_TAG = 1
    NOT_EMPTY = 2
    REQUIRED = 4
    BY_LAST_TILE = 8
    JOVIAN_TAG = 16


class Labels(IntEnum):
    """What the branches of a choice are called."""

    NUMBERS = 0
    RESOURCES = 1
    ACCEPT_OR_DECLINE = 2


class Op(IntEnum):
    """A step of the interpreter. Within each module, those that need no decision come first."""

    GAIN = 0
    SPEND = auto()
    LOSE = auto()
    PAY = auto()
    PRODUCE = auto()
    LOSE_PRODUCTION = auto()
    MINE = auto()
    RATING = auto()
    RAISE = auto()
    ADD_HERE = auto()
    SPEND_HERE = auto()
    ADD_TO_PLAYED = auto()
    FOUND_OUTPOST = auto()
    DRAW = auto()
    OPPONENTS_DRAW = auto()
    LOOK = auto()
    DISCARD_OFFER = auto()
    BROWSE = auto()
    CHECK_OUT = auto()
    DIG = auto()
    TURN_UP = auto()
    NEXT_CARD = auto()
    WHEN = auto()
    REQUIRE = auto()

    DEAL = auto()
    FOUND_CORPORATION = auto()
    OPEN_ACTIONS = auto()
    END_ACTION = auto()
    PRODUCTION_PHASE = auto()
    SOLAR_PHASE = auto()
    NEXT_GENERATION = auto()
    RESEARCH_PHASE = auto()
    PASS_PACKS = auto()
    END_DRAFT = auto()
    LAST_ROUND = auto()
    END_GAME = auto()

    ACT = auto()
    CHOOSE = auto()
    PICK_AMOUNT = auto()
    PAY_WITH = auto()
    PLACE = auto()
    CLAIM_LAND = auto()
    CUT = auto()
    REMOVE = auto()
    STEAL = auto()
    SEIZE = auto()
    LOOT = auto()
    HUNT = auto()
    CULL = auto()
    TAKE = auto()
    ADD = auto()
    SPEND_TOKEN = auto()
    COPY = auto()
    DISCARD = auto()
    SELL = auto()
    KEEP = auto()
    DRAFT = auto()
    BUY = auto()
    BEGINNER = auto()
    FINAL_GREENERY = auto()

    # Prelude
    OPEN_PRELUDES = auto()
    ECHO_TAGS = auto()
    PLAY_PRELUDE = auto()
    PLAY_FROM_HAND = auto()
    FUND_FREE = auto()

    # Venus Next
    REPEAT_ACTION = auto()
    WORLD_GOVERNMENT = auto()

    # Turmoil
    TURMOIL_STEP = auto()
    NEW_GOVERNMENT = auto()
    SEAT_CHAIRMAN = auto()
    OUST_CHAIRMAN = auto()
    COOL = auto()
    ADD_TO_ALL = auto()
    TIMES = auto()
    ELECTION = auto()
    REVOLUTION = auto()
    DELEGATE = auto()
    RECRUIT = auto()
    BAN = auto()
    BAN_FROM = auto()
    REMOVE_OCEAN = auto()

    # Colonies
    COLONY_PRODUCTION = auto()
    ADD_FLEET = auto()
    TRADE_INCOME = auto()
    COLONY_BONUSES = auto()
    BUILD_COLONY = auto()
    TRADE = auto()
    BOOST_TRACK = auto()
    RAISE_TRACK = auto()
    LOWER_TRACK = auto()
    ADD_COLONY_TILE = auto()
    DROP_COLONY_TILE = auto()
    HEAT_WITH_FLOATERS = auto()


CARD_STEPS = range(Op.GAIN, Op.DEAL)
FLOW_STEPS = range(Op.DEAL, Op.ACT)
BASE_QUESTIONS = range(Op.ACT, Op.OPEN_PRELUDES)
PRELUDE_STEPS = range(Op.OPEN_PRELUDES, Op.PLAY_PRELUDE)
PRELUDE_QUESTIONS = range(Op.PLAY_PRELUDE, Op.REPEAT_ACTION)
VENUS_QUESTIONS = range(Op.REPEAT_ACTION, Op.TURMOIL_STEP)
TURMOIL_STEPS = range(Op.TURMOIL_STEP, Op.DELEGATE)
TURMOIL_QUESTIONS = range(Op.DELEGATE, Op.COLONY_PRODUCTION)
COLONIES_STEPS = range(Op.COLONY_PRODUCTION, Op.BUILD_COLONY)
COLONIES_QUESTIONS = range(Op.BUILD_COLONY, Op.HEAT_WITH_FLOATERS + 1)

_PLURALS = {"plants", "microbes", "animals", "floaters", "fighters", "asteroids", "camps"}
_PROPER = {"earth", "jovian", "venus"}


def word(member: IntEnum, count: int = 0) -> str:
    """A term as it is written in names and descriptions; singular after a `count` of 1."""
    text = member.name.lower().replace("_", " ")
    if isinstance(member, Party | Outpost | Colony) or text in _PROPER:
        return text.title()
    return text.removesuffix("s") if count == 1 and text in _PLURALS else text
