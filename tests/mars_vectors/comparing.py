"""What a vector expects, and how a position differs from it."""

from tests.mars_vectors.positions import NAMED_TILES

_DECKS = ("deck", "prelude_deck", "event_deck")
_SPENT = ("used", "tr_raised", "next_card", "party_action_used")


def merged(value, patch):
    """A JSON merge patch, in which an object can also patch a list by index."""
    if not isinstance(patch, dict):
        return patch
    if isinstance(value, list):
        return [merged(item, patch.get(str(index), {})) for index, item in enumerate(value)]
    result = dict(value or {})
    for key, change in patch.items():
        if change is None:
            result.pop(key, None)
        else:
            result[key] = merged(result.get(key), change)
    return result


def comparable(position):
    position = {key: value for key, value in position.items() if key not in _DECKS}
    position["tiles"] = {
        name: {key: value for key, value in tile.items() if key != "card" or value in NAMED_TILES}
        for name, tile in position["tiles"].items()
    }
    if len(position["passed"]) == len(position["players"]) - 1:
        position["actions_taken"] = 0
    if position["phase"] in ("final_greeneries", "over"):
        del position["passed"]
        position["colonies"] = {
            name: {key: value for key, value in tile.items() if key != "fleet"}
            for name, tile in position.get("colonies", {}).items()
        }
        position["players"] = [
            {key: value for key, value in player.items() if key not in _SPENT}
            for player in position["players"]
        ]
    position["players"] = dict(enumerate(position["players"]))
    return position


def differences(found, expected, path=""):
    """Lists are compared without regard to order."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return [
            difference
            for key in {**expected, **found}
            for difference in differences(found.get(key), expected.get(key), f"{path}.{key}")
        ]
    if isinstance(found, list) and isinstance(expected, list):
        if sorted(found) == sorted(expected):
            return []
        extra, missing = sorted({*found} - {*expected}), sorted({*expected} - {*found})
        return [f"{path[1:]} has {extra} and lacks {missing}"]
    return [] if found == expected else [f"{path[1:]} is {found!r}, not {expected!r}"]
