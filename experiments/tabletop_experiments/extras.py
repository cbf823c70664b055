"""A plain message when an optional part is not installed."""

from importlib.util import find_spec

_MODULES = {
    "train": ("sb3_contrib", "tensorboard"),
    "cluster": ("distributed",),
    "minari": ("minari", "h5py"),
}


def require_extra(extra: str) -> None:
    for module in _MODULES[extra]:
        if find_spec(module) is None:
            raise ModuleNotFoundError(
                f"this needs {module}: install tabletop-envs with its extra, as in"
                f" pip install '.[{extra}]'",
                name=module,
            )
