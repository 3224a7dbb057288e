"""The interpretation log: of a run that compiled, and of a paper that gives none."""

from collections.abc import Sequence

from mobius_lib.artifacts.labels import cited
from mobius_lib.artifacts.physics import CandidateModel, Choice, InterpretationLog

from ..compiler.catalogue import unread_message
from ..compiler.experiment import Compiled
from ..compiler.problem import EQUATIONS
from ..reader.composing import summary
from ..reader.found import Found
from ..reader.ranking import Ranked
from ..reader.reading import Reading
from .doubts import doubts_of
from .setting import Setting

MAX_LISTED = 12
LEAST_LISTED = -4.0
"""Below this score a system isn't worth offering."""


def labels_of(found: Found, reading: Reading) -> list[str]:
    """Its laws, as `--equations` takes them."""
    printed = (law for law in found.relations if law.equation.id in reading.equations)
    return list(dict.fromkeys(law.label for law in printed))


def log_of(compiled: Compiled, setting: Setting) -> InterpretationLog:
    model = compiled.model
    shown = f"{', '.join(v.name for v in model.variables[:8])} against {' and '.join(a.name for a in model.axes)}"
    ready = f"{shown.removesuffix(' against ')}, from {cited(compiled.equations)}"
    return InterpretationLog(
        outcome="needs-input" if compiled.missing else "ready",
        reason=_request(compiled, setting) if compiled.missing else ready, family=model.family,
        equations=compiled.equations, missing=compiled.missing, doubts=doubts_of(compiled),
        warnings=[doubt.question for doubt in compiled.unused], archetype_advisory=setting.archetype,
        entries=[*compiled.choices, *setting.choices],
    )  # fmt: skip


def _request(compiled: Compiled, setting: Setting) -> str:
    symbols, scope, parts = setting.reading.symbols, setting.reading.scope(setting.anchor), []
    for key in compiled.missing:
        notes = [symbols.description(key.partition("(")[0], scope)]
        others = symbols.values(key, scope, stance="cited")[:1]
        notes += [f"page {value.source.page} credits {value.value:g} to other work" for value in others]
        parts.append(f"{key} ({'; '.join(filter(None, notes))})" if any(notes) else key)
    return f"I need {', '.join(parts)}: no value was found in the paper."


def log_without_model(reason: str, found: Found | None, reading: Reading) -> InterpretationLog:
    """With a system, it is plainly the paper's model and no solver takes it."""
    is_unread = any(reading.catalogue.unread(reading.equations[name]) for name in reading.chosen)
    return InterpretationLog(
        outcome="unsupported" if found or is_unread else "no-model",
        reason=reason, family=(found.family or None) if found else None,
        equations=labels_of(found, reading) if found else [],
        entries=[Choice(phase="abort", choice="no model", reason=reason, confidence=0, subject="model")],
    )  # fmt: skip


def why_no_model(reading: Reading) -> str:
    equations, catalogue = reading.paper.equations, reading.catalogue
    for equation in (equation for equation in equations if equation.id in reading.chosen):
        if reason := catalogue.unread(equation):
            return f"E{unread_message(equation, reason)[1:]} in the recipe."
    if any(equation.origin == "ocr" for equation in equations):
        if reading.is_led:
            return "Those equations come from a scan, and as read they give no model. Retype them under `replace`."
        return "The equations come from a scan. Confirm them with --equations, or retype them in the recipe."
    if not any(equation.display for equation in equations):
        return "The paper displays no equations."
    return (
        "No equation gives a rate, a step or a formula that the paper runs. "
        "To draw one, pass --equations and the axis's limits."
    )


def rival_of(found: Found, reading: Reading) -> CandidateModel:
    about = f"{summary(found)}, page {found.relations[0].equation.page}" if found.relations else ""
    return CandidateModel(equations=labels_of(found, reading), family=found.family, summary=about)


def candidates_of(rivals: Sequence[CandidateModel], taken: Sequence[str]) -> list[CandidateModel]:
    """Those that aren't mere parts of the model that was taken, or of a better one."""
    listed: list[CandidateModel] = []
    for rival in rivals:
        if not any(set(rival.equations) <= set(known) for known in (taken, *(entry.equations for entry in listed))):
            listed.append(rival)
    return listed[:MAX_LISTED]


def choice_of(best: Ranked, confidence: float, rivals: Sequence[CandidateModel], reading: Reading) -> Choice:
    reasons = ["the user chose it"] if reading.is_led else best.reasons[:4]
    return Choice(
        phase=EQUATIONS, subject="model", choice=f"the model is {cited(labels_of(best.found, reading))}",
        reason="; ".join(reasons) or "no other equation gives a model", confidence=round(confidence, 2),
        source=best.found.relations[0].source, alternatives_considered=[cited(r.equations) for r in rivals[:5]],
    )  # fmt: skip
