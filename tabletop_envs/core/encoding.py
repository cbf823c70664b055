"""Reading a file that a person wrote."""

import math
import re

#: What Windows-1252 makes of another alphabet (a word of accented letters), or of a part in UTF-8.
_GARBLED = re.compile(r"[À-ÿ]{4}|\b[À-ÿ]{3}\b|Ã[\xa0-\xbf]")
_REFUSAL = "it is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8"


def decoded(content: bytes) -> str:
    """Text as editors and spreadsheets save it: in UTF-8, UTF-16 or Windows-1252."""
    import charset_normalizer  # slow to import

    encodings = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
    # Left to itself, it turns down a short file with a few symbols, or takes it for Windows-1252.
    found = charset_normalizer.from_bytes(content, threshold=math.inf, cp_isolation=encodings)
    if not found:
        raise ValueError(_REFUSAL)
    best = min(found, key=lambda match: ("\0" in str(match)[:2], match.encoding != "utf_8"))
    if best.encoding == "cp1252" and _GARBLED.search(str(best)):
        raise ValueError(_REFUSAL)
    return str(best)
