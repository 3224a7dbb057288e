"""The `interpret` stage: from what a paper says to its recipe, and from the recipe to a model for each experiment."""

import string
from functools import partial

from mobius_lib.artifacts.base import Artifact, Output
from mobius_lib.artifacts.claims import Claims
from mobius_lib.artifacts.experiments import Agenda, Planned, experiment_files
from mobius_lib.artifacts.findings import CORRECTED, Findings
from mobius_lib.artifacts.labels import cited
from mobius_lib.artifacts.memo import Memo, no_memo
from mobius_lib.artifacts.model import Model
from mobius_lib.artifacts.options import Options
from mobius_lib.artifacts.paper import Paper, TextBody
from mobius_lib.artifacts.physics import Choice, InterpretationLog, Physics
from mobius_lib.artifacts.plots import Pictures, Plots
from mobius_lib.artifacts.recipe import Experiment, Recipe, texts
from mobius_lib.artifacts.statements import Statements
from mobius_lib.prompts import Skill

from .account import logs, slips
from .account.doubts import guessed_lines
from .account.evidence import related_to, scenarios_of, stated_scheme
from .account.physics import physics_of
from .account.setting import Setting
from .allotting import by_worth
from .choosing import Chosen
from .compiler.errors import RecipeError, Unsupported
from .compiler.experiment import NoModel, compile_experiment
from .compiler.finishing import used_relations
from .compiler.problem import EQUATIONS
from .reader.reading import Reading
from .recalling import choose_or_recall
from .recipe.curves import with_curves_apart
from .recipe.merging import is_complete, merged
from .recipe.writing import to_yaml
from .statements import read_statements
from .statements.plots import with_pictures

RECIPE_FILE = "recipe.yaml"


def run(
    paper: Paper,
    text: TextBody,
    claims: Claims,
    options: Options,
    skill: Skill,
    plots: Plots | None = None,
    findings: Findings | None = None,
    pictures: Pictures | None = None,
    memo: Memo = no_memo,
) -> Output:
    if options.engine == "claude":
        options = options.model_copy(update={"figure": None})  # Claude may find one that the rules miss.
    plots = with_pictures(plots, pictures, paper)
    statements = memo("statements", Statements, lambda: read_statements(paper, text, claims, skill.rules, plots))
    read = partial(Reading, paper, text, claims, skill=skill, statements=statements)
    reading = read(options)
    return interpreted(reading, choose_or_recall(reading, read, memo), findings)


def interpreted(reading: Reading, chosen: Chosen, findings: Findings | None) -> Output:
    """Of the chosen recipe, whoever wrote it, with the user's lines laid over it."""
    if not chosen.recipe.systems and not is_complete(reading.user):
        return _without_model(chosen, reading)
    recipe = with_curves_apart(merged(reading.user, chosen.recipe))
    output, agenda = Output([reading.statements]), Agenda()
    afforded = _afforded(recipe, reading)
    for place, (name, experiment) in enumerate(recipe.experiments.items()):
        made = afforded.get(name) or Output()
        slips.add_doubts(made, slips.slips_in(made, findings, reading), reading)
        agenda.experiments.append(_planned(name, experiment, recipe, made))
        if place == 0:
            output.artifacts += made.artifacts
        else:
            output.files |= experiment_files(name, made.artifacts)
    _explain(output, recipe, chosen, reading)
    _offer_correction(output, agenda, recipe, findings, reading)
    output.artifacts.append(agenda)
    output.files[RECIPE_FILE] = to_yaml(recipe).encode()
    return output


def _afforded(recipe: Recipe, reading: Reading) -> dict[str, Output]:
    """What the budget allows. Runs that would only ask again for what their system lacks wait until the last."""
    made: dict[str, Output] = {}
    lacking: dict[str | None, set[str]] = {}
    queue = [(name, True) for name in by_worth(recipe)]
    while queue and len(made) < reading.options.max_experiments:
        name, may_wait = queue.pop(0)
        run = recipe.experiments[name]
        if may_wait and lacking.get(run.system, set()) - {*run.set, *run.vary}:
            queue.append((name, False))
            continue
        made[name] = Output(_interpreted(recipe, name, reading, is_primary=not made))
        if log := made[name].get(InterpretationLog):
            lacking[run.system] = lacking.get(run.system, set(log.missing)) & set(log.missing)
    return made


def _interpreted(recipe: Recipe, name: str, reading: Reading, is_primary: bool) -> list[Artifact]:
    """The experiment's log, with its physics and its model if it compiles. Our guesses join its part of the recipe."""
    experiment = recipe.experiments[name]
    try:
        compiled = compile_experiment(recipe, name, reading.catalogue)
    except (Unsupported, RecipeError) as why:
        if isinstance(why, RecipeError) and (why.line.origin == "user" if why.line else is_primary):
            raise
        equations = texts(recipe.systems[experiment.system or ""].equations)
        reason = f"The model is {cited(equations)}, but {str(why).rstrip('.')}."
        outcome = "no-model" if isinstance(why, NoModel) else "unsupported"
        return [
            Physics(),
            InterpretationLog.model_validate({"outcome": outcome, "reason": reason, "equations": equations}),
        ]
    model, system = compiled.model, recipe.systems[experiment.system or ""]
    setting = Setting(model, reading, used_relations(compiled.draft)[0].equation.id)
    log = logs.log_of(compiled, setting)
    siblings = {key: run for key, run in recipe.experiments.items() if run.system == experiment.system and key != name}
    (experiment if siblings else system).set |= guessed_lines(compiled)
    model.related = related_to(compiled, reading)
    model.stated_scheme = model.stated_scheme or stated_scheme(system)
    model.scenarios = scenarios_of(model, siblings, reading) if is_primary else []
    whole = (model.figure or "").rstrip(string.ascii_letters)
    model.figure_id = next((figure.id for figure in reading.paper.figures if figure.label == whole), None)
    return [physics_of(model, setting), log, model]


def _offer_correction(
    output: Output, agenda: Agenda, recipe: Recipe, findings: Findings | None, reading: Reading
) -> None:
    """The primary experiment again, with the referee's corrections. It isn't in the recipe, which is the paper's."""
    found = slips.slips_in(output, findings, reading)
    corrected = slips.as_corrected(found, reading)
    if corrected is None or CORRECTED in recipe.experiments:
        return
    name, experiment = next(iter(recipe.experiments.items()))
    try:
        made = Output(_interpreted(recipe.model_copy(deep=True), name, corrected, is_primary=False))
    except RecipeError:
        return  # A line of the user's fits only the equation as printed.
    slips.add_doubts(made, found, reading, "corrected")
    planned = _planned(CORRECTED, experiment, recipe, made)
    planned.summary = "The first experiment, with the referee's corrections to its equations."
    agenda.experiments.insert(1, planned)
    output.files |= experiment_files(CORRECTED, made.artifacts)


def _planned(name: str, experiment: Experiment, recipe: Recipe, made: Output) -> Planned:
    log, model, system = made.get(InterpretationLog), made.get(Model), recipe.systems.get(experiment.system or "")
    numbers = model.values() if model else {}
    return Planned(
        id=name, system=experiment.system or "", figure=experiment.figure.text if experiment.figure else None,
        equations=log.equations if log else texts(system.equations if system else []),
        values={key: line.text for key, line in experiment.set.items()} | numbers, varies=list(experiment.vary),
        summary=experiment.about or (system.about if system else ""), deferred=log is None,
    )  # fmt: skip


def _explain(output: Output, recipe: Recipe, chosen: Chosen, reading: Reading) -> None:
    """Adds the choice of model, and its rivals, to the primary experiment's log."""
    log = output.get(InterpretationLog)
    assert log is not None
    log.candidates = [] if reading.is_led else logs.candidates_of(chosen.rivals(reading), log.equations)
    log.warnings = [*reading.warnings, *log.warnings]
    is_ours = next(iter(recipe.experiments.values())).system == next(iter(chosen.recipe.systems), None)
    if chosen.best is None or not is_ours or is_complete(reading.user):
        choice, reason = f"the model is {cited(log.equations)}", "the recipe says so"
        log.entries.insert(0, Choice(phase=EQUATIONS, subject="model", choice=choice, reason=reason, confidence=1))
        return
    log.entries.insert(0, logs.choice_of(chosen.best, chosen.confidence, log.candidates, reading))
    for entry, why in chosen.refused.items():
        if not isinstance(why, NoModel) and not reading.is_led:
            choice, source = f"not {cited(logs.labels_of(entry.found, reading))}", entry.found.relations[0].source
            log.entries.append(
                Choice(
                    phase=EQUATIONS,
                    subject="model",
                    choice=choice,
                    reason=f"it ranked higher, but {why}",
                    confidence=0.6,
                    source=source,
                )
            )


def _without_model(chosen: Chosen, reading: Reading) -> Output:
    blocking = chosen.blocking
    first = blocking or next(iter(chosen.refused), None)
    is_scanned = any(reading.equations[name].origin == "ocr" for name in reading.chosen)
    if first and (blocking or not is_scanned):
        subject = f"The {'model' if blocking or reading.is_led else 'likeliest model'} is"
        reason = f"{subject} {cited(logs.labels_of(first.found, reading))}, but {chosen.refused[first]}."
    else:
        reason = logs.why_no_model(reading)
    log = logs.log_without_model(reason, blocking.found if blocking else None, reading)
    log.candidates = logs.candidates_of(chosen.rivals(reading), log.equations)
    log.warnings = reading.warnings
    recipe = Recipe(systems={"model": blocking.found.system} if blocking and blocking.found.system.equations else {})
    return Output([Physics(), log, reading.statements, Agenda()], {RECIPE_FILE: to_yaml(recipe).encode()})
