"""Reading a file that a person wrote."""

import math


def decoded(content: bytes) -> str:
    """Text as editors and spreadsheets save it."""
    import charset_normalizer  # slow to import

    encodings = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"]
    # Left to itself, it turns down a short file with a few symbols, or takes it for Windows-1252.
    found = charset_normalizer.from_bytes(content, threshold=math.inf, cp_isolation=encodings)
    if not found:
        raise ValueError("it is not text in UTF-8, UTF-16 or Windows-1252: save it as UTF-8")
    return str(min(found, key=lambda match: ("\0" in str(match)[:2], match.encoding != "utf_8")))
