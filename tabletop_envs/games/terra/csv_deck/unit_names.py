"""Units as people spell them."""

import difflib
import re
import unicodedata

from tabletop_envs.games.terra.csv_deck.sheet import plain
from tabletop_envs.games.terra.units import UNITS

#: Besides a unit's own name. Spaces and letter case are dropped, and each word may end in an s.
_WORDS = {
    "number": "count",
    "mm": "millimetre millimeter",
    "cm": "centimetre centimeter",
    "m": "metre meter masl",
    "km": "kilometre kilometer km",
    "in": "inch inches",
    "ft": "foot feet",
    "yd": "yard yd",
    "mi": "mile",
    "nautical miles": "nauticalmile nmi",
    "ha": "hectare",
    "acres": "acre",
    "sq mi": "mi2",
    "g": "gram gramme",
    "kg": "kilogram kilogramme kilo kg",
    "t": "tonne metricton metrictonne",
    "oz": "ounce",
    "lb": "pound lb",
    "stone": "stone",
    "short tons": "ton shortton uston",
    "long tons": "longton ukton imperialton",
    "carats": "carat",
    "ml": "millilitre milliliter",
    "cm3": "cc",
    "l": "litre liter ltr",
    "hl": "hectolitre hectoliter",
    "US fl oz": "floz fluidounce usfluidounce",
    "US pints": "pint uspint",
    "US gal": "gal gallon usgallon gallonsus gallonus galus",
    "UK gal": "ukgallon impgal imperialgal imperialgallon gallonsuk gallonuk galuk",
    "acre-feet": "acrefoot acreft",
    "barrels": "barrel bbl",
    "kelvin": "kelvin",
    "km/h": "kmh kph kmph",
    "m/s": "mps",
    "ft/s": "fps",
    "knots": "knot kn",
    "m3/s": "cumec",
    "cu ft/s": "cusec cfs",
    "seconds": "s sec second",
    "minutes": "min minute",
    "hours": "h hr hour",
    "days": "d day",
    "weeks": "wk week",
    "months": "month",
    "years": "yrs yearsold",
    "%": "percentage pct",
    "‰": "permil",
    "degrees of arc": "degreeofarc arcdegree",
    "kW": "kilowatt",
    "MW": "megawatt",
    "GW": "gigawatt",
    "hp": "horsepower",
    "kWh": "kilowatthour",
    "MWh": "megawatthour",
    "GWh": "gigawatthour",
    "TWh": "terawatthour",
    "USD": "dollar usdollar ususd",
    "EUR": "euro",
    "GBP": "poundssterling",
}
_SIGNS = {"%": "percent", "‰": "permille", "/": "per", "$": "usd", "€": "eur", "£": "gbp"}
_SIGNS |= dict.fromkeys("°º˚", "deg")
_DEGREES = "it could be °C, °F or degrees of arc"
_UNCLEAR = dict.fromkeys(("deg", "degree", "degrees"), _DEGREES) | {
    "k": "it could be kelvin or thousands",
    "mt": "it could be metres, tonnes or megatonnes",
}


def read_unit(text: str) -> str:
    """Its name in `UNITS`. Signs count: `km-2` is no area, nor `$m` a length."""
    key = _key(text)
    if key not in _UNITS and text.lower().startswith("in "):
        key = _key(text[3:])
    if text in ("ML", "Ml"):
        raise ValueError("is unclear: it could be millilitres or megalitres; write ml or m3")
    if key in _UNCLEAR:
        raise ValueError(f"is unclear: {_UNCLEAR[key]}")
    if key in _UNITS and not re.search(r"[^\w\s.^()\[\]%‰/$€£°˚℃℉-]|-\s*\d|^-", text):
        return _UNITS[key]
    close = difflib.get_close_matches(key, _UNITS, n=1, cutoff=0.85)
    raise ValueError(
        "is not one of the units, such as year, m, mi, km2, kg, l, °C, km/h, hours or %; "
        + "".join(f"did you mean '{_UNITS[name]}'? Or " for name in close)
        + "use 'number' for a count of anything, and for a unit that the question names"
    )


def _key(text: str) -> str:
    signs = str.maketrans(_SIGNS)  # ℃ comes apart into °C, but º would become an o
    return plain(unicodedata.normalize("NFKC", text.translate(signs)).translate(signs))


def _spellings() -> dict[str, set[str]]:
    names = {unit: {_key(unit)} for unit in UNITS}
    for unit, words in _WORDS.items():
        names[unit] |= {word + s for word in words.split() for s in ("", "s")}
    for power, short, long in (("2", "sq", "square"), ("3", "cu", "cubic")):
        after = power, short, "squared" if power == "2" else "cubed"
        for length in ("cm", "m", "km", "in", "ft", "yd", "mi"):
            for unit in UNITS.keys() & {length + power, f"{short} {length}"}:
                names[unit] |= {word + name for word in (short, long) for name in names[length]}
                names[unit] |= {name + word for word in after for name in names[length]}
    for unit, scales in (("°C", "c celsius centigrade"), ("°F", "f fahrenheit")):
        signs = "", "o", "deg", "degree", "degrees"
        names[unit] |= {sign + scale for sign in signs for scale in scales.split()}
    rates = {unit: (unit[:-2], "seconds") for unit in UNITS if unit.endswith("/s")}
    for unit, (amount, time) in (rates | {"km/h": ("km", "hours"), "mph": ("mi", "hours")}).items():
        pers = ["per" + name for name in names[time]] + ["anhour" if time == "hours" else "asecond"]
        names[unit] |= {name + per for name in names[amount] for per in pers}
    for area in ("km2", "sq mi"):
        counted = "", "number", "people", "persons", "inhabitants"
        names[f"number per {area}"] |= {f"{who}per{n}" for who in counted for n in names[area]}
    return names


_UNITS = {spelling: unit for unit, spellings in _spellings().items() for spelling in spellings}
