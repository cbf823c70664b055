"""A user's own torch module as a network. Torch is imported only when one is built.

A weights file holds the module's name, but that alone never imports it: see `allow`.
"""

import contextlib
import hashlib
import inspect
import re
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tabletop_agents.encoder import Encoded, Encoding
from tabletop_agents.inputs import Floats, Inputs
from tabletop_agents.networks.models import Logits
from tabletop_envs import Batch, Setup, Turns
from tabletop_envs.core.compiler import cache_folder
from tabletop_envs.formats import Arrays

if TYPE_CHECKING:
    from torch import Tensor, nn

NAME = re.compile(r"\w[\w.]*:\w[\w.]*")

_allowed: set[str] = set()


def allow(name: str) -> None:
    """The user has named this network, so this process may import it."""
    _allowed.add(name)


def remember(name: str, file: Path) -> None:
    """The user's own network is saved here, so weights in this folder may import it later too."""
    if name in _allowed:
        with contextlib.suppress(OSError):
            _mark(name, file).parent.mkdir(parents=True, exist_ok=True)
            _mark(name, file).touch()


def recall(name: str, file: Path) -> None:
    if _mark(name, file).exists():
        allow(name)


def _mark(name: str, file: Path) -> Path:
    key = hashlib.sha256(ascii([name, str(file.resolve().parent)]).encode()).hexdigest()
    return cache_folder() / "own-networks" / key


def build(name: str, setup: Setup) -> "nn.Module":
    if name not in _allowed:
        raise ValueError(
            f"its network is the code of {name}, which was not trained in that folder on this"
            f" computer. If you trust that module, name the agent as PATH:network={name}"
        )
    from torch import nn

    try:
        kind = resolve_name(name)
    except (ImportError, AttributeError) as error:
        raise ValueError(f"cannot load the network {name}: {error}") from None
    if not (isinstance(kind, type) and issubclass(kind, nn.Module)):
        raise ValueError(f"{name} is not a subclass of torch.nn.Module")
    try:
        inspect.signature(kind).bind(setup)
    except TypeError as error:
        raise ValueError(f"a network is made as {name}(setup), but: {error}") from None
    module: nn.Module = kind(setup)
    return module


class Caller:
    """Calls a module by the contract in docs/own-networks.md, and checks what it gives."""

    def __init__(self, module: "nn.Module", setup: Setup) -> None:
        self.module, self.setup = module, setup
        wants_features = "features" in inspect.signature(module.forward).parameters
        self.encoding = Encoding(setup) if wants_features else None

    def __call__(
        self, observations: "Tensor", masks: NDArray[np.bool_]
    ) -> tuple["Tensor", "Tensor", "Tensor", "Tensor"]:
        """The row, the number and the logit of each action that may be played, and the values."""
        import torch

        count, width, given = len(observations), self.setup.num_actions, {}
        if self.encoding:
            encoded = self.encoding(observations.cpu().numpy(), masks)
            parts = (torch.as_tensor(part, device=observations.device) for part in encoded)
            given["features"] = features = Encoded(*parts)  # type: ignore[arg-type]
            rows, actions = torch.as_tensor(features.rows), torch.as_tensor(features.actions)
        else:
            rows, actions = torch.as_tensor(masks, device=observations.device).nonzero().unbind(1)
        output = self.module(observations, **given)
        parts_given = output if isinstance(output, tuple | list) else [output]
        shapes = [tuple(getattr(part, "shape", ())) for part in parts_given]
        allowed = [(count, width), *[(len(rows),)] * bool(given)]
        if len(shapes) != 2 or shapes[0] not in allowed or shapes[1] not in [(count,), (count, 1)]:
            raise ValueError(
                f"{type(self.module).__name__} must give logits of shape"
                f" {' or '.join(map(str, allowed))} and values of shape {(count,)}, not {shapes}"
            )
        logits = output[0] if len(shapes[0]) == 1 else output[0][rows, actions]
        return rows, actions, logits.float(), output[1].float().reshape(count)

    @property
    def features(self) -> dict[str, Any] | None:
        """What the weights depend on, if the module reads the game's features."""
        if self.encoding is None:
            return None
        return {"version": self.encoding.encoder.version, "kinds": list(self.encoding.kinds)}


def try_out(name: str, setup: Setup) -> None:
    """Refuse a network that the user has named if it breaks the contract."""
    import torch

    allow(name)
    step = Batch(setup, 2).reset(0)
    with torch.random.fork_rng(devices=[]):
        Caller(build(name, setup), setup)(torch.tensor(step.observation), step.action_mask)


class OwnNetwork:
    """The module's name, and its `state_dict` as arrays. It plays on the CPU, in `eval` mode."""

    def __init__(self, name: str, state: Mapping[str, NDArray[Any]], features: Any) -> None:
        if not NAME.fullmatch(name):
            raise ValueError(f"its network is {name!r:.40}, not mlp, scorer or module:Class")
        for key, array in state.items():
            if array.dtype.kind not in "fiub" or np.isnan(array).any():
                raise ValueError(f"{key} is not an array of numbers")
        self.name, self._features = name, features
        self._state = {key: np.array(array) for key, array in state.items()}
        self._prepared: tuple[Caller, Inputs] | None = None

    def about(self) -> dict[str, Any]:
        return {"network": self.name, "features": self._features}

    def arrays(self) -> Arrays:
        return {f"module/{key}": array for key, array in self._state.items()}

    def mismatch(self, setup: Setup) -> str:
        try:
            self.prepare(setup)
        except ValueError as error:
            return str(error)
        return ""

    def logits(self, turns: Turns) -> Logits:
        return Logits(*self._run(turns)[:3])

    def values(self, turns: Turns) -> Floats:
        return self._run(turns)[3]

    def prepare(self, setup: Setup) -> tuple[Caller, Inputs]:
        prepared = self._prepared
        if prepared is None or prepared[0].setup is not setup:
            prepared = self._prepared = self._loaded(setup), Inputs(setup)
        return prepared

    def _loaded(self, setup: Setup) -> Caller:
        if self.name not in _allowed:
            build(self.name, setup)  # refuses it, whether torch is installed or not
        try:
            import torch
        except ModuleNotFoundError:
            raise ValueError(f"{self.name} needs torch, from the train extra") from None
        with torch.random.fork_rng(devices=[]):  # a learner's random numbers stay as they were
            caller = Caller(build(self.name, setup).eval(), setup)
        if caller.features != self._features:
            raise ValueError("it was trained on other features than the game has now")
        try:
            caller.module.load_state_dict({k: torch.tensor(v) for k, v in self._state.items()})
        except RuntimeError as error:
            raise ValueError(f"the weights do not fit {self.name} as it is now: {error}") from None
        return caller

    def _run(self, turns: Turns) -> list[NDArray[Any]]:
        caller, inputs = self.prepare(turns.setup)
        import torch

        observations, masks = inputs.checked(turns.observation, turns.action_mask)
        with torch.no_grad():
            return [part.numpy() for part in caller(torch.tensor(observations), masks)]

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickled, (self.name, self._state, self._features, self.name in _allowed)


def _unpickled(name: str, state: Arrays, features: Any, is_allowed: bool) -> OwnNetwork:
    if is_allowed:
        allow(name)
    return OwnNetwork(name, state, features)
