"""The expansions. The base rules reach each by its name, as in `venus.raise_venus`."""
