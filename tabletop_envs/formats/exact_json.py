"""JSON whose integers survive `jq` and JavaScript, which round those past 2**53."""

import json
import re
from collections.abc import Mapping
from typing import Any

_LARGEST_NUMBER = 2**53 - 1


def exact(value: Any) -> Any:
    """A copy of some JSON values, with each large integer as a string of its digits."""
    if isinstance(value, Mapping):
        return {key: exact(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [exact(item) for item in value]
    return str(value) if isinstance(value, int) and abs(value) > _LARGEST_NUMBER else value


def to_json(value: Any, **layout: Any) -> str:
    """For all JSON that we write or print. `layout` is for `json.dumps`."""
    return json.dumps(exact(value), **layout)


def integer(value: Any) -> Any:
    """Undoes `exact` where an integer is expected. Any other value is left as it is."""
    is_digits = isinstance(value, str) and re.fullmatch(r"-?[0-9]{16,1000}", value)
    return int(value) if is_digits else value
