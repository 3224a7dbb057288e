"""Writes `simulator.py`, and describes it as primitives."""

import hashlib

from ..artifacts.base import Output
from ..artifacts.model import Model
from ..artifacts.options import Options
from ..artifacts.run import Simulator
from ..solvers import Unsupported, compile_model
from .primitives import primitives


def run(model: Model | None, options: Options) -> Output:
    if model is None:
        return Output()
    try:
        program = compile_model(model, options.seed)
    except Unsupported as reason:
        return Output([Simulator(identity=_identity(model, b""), family=model.family, unsupported=str(reason))])
    source = program.source.encode()
    simulator = Simulator(
        identity=_identity(model, source),
        family=model.family,
        scheme=program.scheme.name,
        order=program.scheme.order,
        stability_constraint=program.scheme.stability,
        settings=program.settings,
        invariants=program.invariants,
        primitives=primitives(model, program),
    )
    return Output([simulator], {"simulator.py": source})


def _identity(model: Model, source: bytes) -> str:
    return hashlib.sha256(hashlib.sha256(model.to_bytes()).digest() + source).hexdigest()
