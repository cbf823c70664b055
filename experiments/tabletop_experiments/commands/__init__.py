"""The `tabletop` commands, a module each.

A module's docstring is its help. Its `declare` adds its arguments, and its `run` takes them by
name. It imports what is slow or optional only inside `run`.
"""
