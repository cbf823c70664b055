"""Setting up impossible positions."""


def edit(state, path, value):
    """Set the field or item of the state's record that a list of names and indices leads to."""
    holder = state.record
    for key in path[:-1]:
        holder = getattr(holder, key) if isinstance(key, str) else holder[key]
    if isinstance(path[-1], str):
        setattr(holder, path[-1], value)
    else:
        holder[path[-1]] = value
    return state
