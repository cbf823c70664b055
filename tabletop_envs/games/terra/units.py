"""The units that an answer can have, and how each side of the board shows them."""

from decimal import Decimal
from typing import NamedTuple


class Unit(NamedTuple):
    measure: str
    #: What each side of the board shows in its place. None is the unit itself.
    metric: str | None = None
    imperial: str | None = None
    #: Only the ratios within a measure count, but lengths are in metres.
    size: Decimal = Decimal(1)
    #: Its reading where water freezes, for a temperature.
    zero: int = 0


def _metric(measure: str, size: Decimal | int | str, twin: str) -> Unit:
    return Unit(measure, None, twin, Decimal(size))


def _imperial(measure: str, size: Decimal | int | str, twin: str) -> Unit:
    return Unit(measure, twin, None, Decimal(size))


_INCH, _FOOT, _YARD, _MILE = map(Decimal, ("0.0254", "0.3048", "0.9144", "1609.344"))
_POUND = Decimal("0.45359237")
_US_GALLON = 231 * _INCH**3
_HOUR = 3600
_SAME_ON_BOTH_SIDES = {
    "year": ["year"],
    "count": ["number"],
    "weight": ["carats"],
    "volume": ["barrels"],
    "temperature": ["kelvin"],
    "speed": ["knots"],
    "duration": ["seconds", "minutes", "hours", "days", "weeks", "months", "years", "centuries"],
    "share": ["%", "‰"],
    "angle": ["degrees of arc"],
    "power": ["kW", "MW", "GW", "hp"],
    "energy": ["kWh", "MWh", "GWh", "TWh"],
    "money": ["USD", "EUR", "GBP"],
}
UNITS = {
    "mm": _metric("length", "0.001", "in"),
    "cm": _metric("length", "0.01", "in"),
    "m": _metric("length", 1, "ft"),
    "km": _metric("length", 1000, "mi"),
    "in": _imperial("length", _INCH, "cm"),
    "ft": _imperial("length", _FOOT, "m"),
    "yd": _imperial("length", _YARD, "m"),
    "mi": _imperial("length", _MILE, "km"),
    "nautical miles": Unit("length", "km", "mi", Decimal(1852)),
    "cm2": _metric("area", "1e-4", "sq in"),
    "m2": _metric("area", 1, "sq ft"),
    "ha": _metric("area", 10_000, "acres"),
    "km2": _metric("area", 1_000_000, "sq mi"),
    "sq in": _imperial("area", _INCH**2, "cm2"),
    "sq ft": _imperial("area", _FOOT**2, "m2"),
    "sq yd": _imperial("area", _YARD**2, "m2"),
    "acres": _imperial("area", _MILE**2 / 640, "ha"),
    "sq mi": _imperial("area", _MILE**2, "km2"),
    "g": _metric("weight", "0.001", "oz"),
    "kg": _metric("weight", 1, "lb"),
    "t": _metric("weight", 1000, "short tons"),
    "oz": _imperial("weight", _POUND / 16, "g"),
    "lb": _imperial("weight", _POUND, "kg"),
    "stone": _imperial("weight", 14 * _POUND, "kg"),
    "short tons": _imperial("weight", 2000 * _POUND, "t"),
    "long tons": _imperial("weight", 2240 * _POUND, "t"),
    "ml": _metric("volume", "1e-6", "US fl oz"),
    "cm3": _metric("volume", "1e-6", "cu in"),
    "l": _metric("volume", "0.001", "US gal"),
    "hl": _metric("volume", "0.1", "US gal"),
    "m3": _metric("volume", 1, "cu ft"),
    "km3": _metric("volume", "1e9", "cu mi"),
    "US fl oz": _imperial("volume", _US_GALLON / 128, "ml"),
    "US pints": _imperial("volume", _US_GALLON / 8, "l"),
    "US gal": _imperial("volume", _US_GALLON, "l"),
    "UK gal": _imperial("volume", "0.00454609", "l"),
    "cu in": _imperial("volume", _INCH**3, "cm3"),
    "cu ft": _imperial("volume", _FOOT**3, "m3"),
    "cu yd": _imperial("volume", _YARD**3, "m3"),
    "acre-feet": _imperial("volume", 43_560 * _FOOT**3, "m3"),
    "cu mi": _imperial("volume", _MILE**3, "km3"),
    "°C": _metric("temperature", 9, "°F"),
    "°F": _imperial("temperature", 5, "°C")._replace(zero=32),
    "km/h": _metric("speed", 1000, "mph"),
    "m/s": _metric("speed", _HOUR, "ft/s"),
    "km/s": _metric("speed", 1000 * _HOUR, "mi/s"),
    "mph": _imperial("speed", _MILE, "km/h"),
    "ft/s": _imperial("speed", _FOOT * _HOUR, "m/s"),
    "mi/s": _imperial("speed", _MILE * _HOUR, "km/s"),
    "l/s": _metric("flow", "0.001", "US gal/s"),
    "m3/s": _metric("flow", 1, "cu ft/s"),
    "US gal/s": _imperial("flow", _US_GALLON, "l/s"),
    "cu ft/s": _imperial("flow", _FOOT**3, "m3/s"),
    "number per km2": _metric("density", _MILE**2, "number per sq mi"),
    "number per sq mi": _imperial("density", 1_000_000, "number per km2"),
} | {name: Unit(measure) for measure, names in _SAME_ON_BOTH_SIDES.items() for name in names}
