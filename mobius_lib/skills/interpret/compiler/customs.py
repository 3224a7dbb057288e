"""Passes that add what papers leave unsaid, where the lines of `set` show that it is meant."""

import re
from dataclasses import replace

import sympy

from mobius_lib.artifacts.physics import Choice, Doubt
from mobius_lib.artifacts.recipe import Change, Line
from mobius_lib.maths import forms, plain
from mobius_lib.maths.latex import tree
from mobius_lib.maths.shapes import bare, free_names, has_head, nodes, rename

from .problem import SYMBOLS, Problem
from .relations import Relation, expression_of
from .rules import rule_of
from .scalars.indices import indices_in, subject_of
from .scalars.inventory import core
from .spellings import usual_rates
from .values import parts_of

_TIME = sympy.Symbol("t")
_ORDERINGS = (sympy.Lt, sympy.Le, sympy.Gt, sympy.Ge)
_THRESHOLD, _RESET = "th|thr|thresh|threshold|theta", "r|res|reset"
_GLOSSES = {"r": "distance|separation", "v": "speed|magnitude|velocity", "N": "total"}
_OF_WAVES = re.compile(r"hbar|omega|Omega|Delta$|psi|rho_|\w+_(?:star|dagger)$")


def _note(problem: Problem, subject: str, choice: str, reason: str) -> None:
    problem.choices.append(Choice(phase=SYMBOLS, subject=subject, choice=choice, reason=reason, confidence=0.8))


def with_implied_motion(problem: Problem) -> None:
    """A lone f(x) whose argument the user starts is a map if they count to n, and else the rate of x, with a doubt."""
    lines, sides = problem.values.lines, sympy.Tuple(*(relation.sides for relation in problem.relations))
    ends = [name for name in "nt" if f"{name}_end" in lines and lines[f"{name}_end"].origin == "user"]
    if not ends or has_head(sides, forms.diff, forms.index):
        return
    started = problem.started | {name.rpartition("_")[0] for name in problem.started}
    columns = {
        subject_of(relation): relation.names for relation in problem.relations if relation.rhs.func == forms.group
    }
    started |= {name for name, parts in columns.items() if name and set(parts) - {name} <= started}
    for relation in problem.relations:
        lhs, rhs = relation.trees or (tree.ONE, tree.ONE)
        is_a_field = (
            lhs.head == "call" and core(lhs).head in ("f", "F", "T", "M") and (ends[0] == "n" or core(lhs).head == "f")
        )
        states = [part for part in lhs.args[is_a_field:] if part != tree.Node("t")]
        if not (is_a_field or (lhs.head == "group" and relation.sign == "->")) or not states:
            continue
        rows = rhs.args if states[1:] and rhs.head == "group" else (rhs,)
        if len(rows) != len(states) or not all(core(state).head in started for state in states):
            continue
        is_a_map = ends[0] == "n" or relation.sign == "->"
        problem.relations = [other for other in problem.relations if other is not relation]
        for state, row in zip(states, rows, strict=True):
            left = tree.Node(f"{state.head}_next") if is_a_map else tree.derivative(state, tree.Node("t"))
            problem.relations.append(
                replace(relation, sign="=", lhs=expression_of(left), rhs=expression_of(row), trees=(left, row))
            )
        if not is_a_map:
            question = (
                f"Equation {relation.label} gives only {core(lhs).head}. Is that the rate of {core(states[0]).head}?"
            )
            problem.doubts.append(
                Doubt(question=question, remedy="Cite the law too.", subject="equations", source=relation.source)
            )
        return


def with_usual_laws(problem: Problem) -> None:
    """Newton's law, for a position that the user starts under a force; and H = a'/a, for a scale factor."""
    values, rated = problem.values, problem.rated
    started = {parts_of(key)[0] for key, line in values.lines.items() if line.origin == "user"} & problem.started
    subjects = {str(bare(relation.lhs)): relation for relation in problem.relations if relation.is_equality}
    laws: list[tuple[Relation, sympy.Expr, sympy.Expr]] = []
    for name in sorted(started & set("xyz") - subjects.keys()) if "m" in values.valued and not rated else ():
        if force := next(
            (force for force in (f"F_{name}", *["F"] * (len(started & set("xyz")) == 1)) if force in subjects), ""
        ):
            acceleration = forms.diff(sympy.Symbol(name), _TIME, _TIME)
            laws += (
                []
                if {"a", f"a_{name}"} & problem.names
                else [(subjects[force], sympy.Symbol("m") * acceleration, sympy.Symbol(force))]
            )
    holder = next((r for r in problem.relations if "H" in free_names(r.lhs)), None)
    if holder and "a" in started - rated - subjects.keys() and "H" not in values.valued and problem.limited == ["t"]:
        laws.append((holder, forms.diff(sympy.Symbol("a"), _TIME), sympy.Symbol("a") * sympy.Symbol("H")))
    for relation, lhs, rhs in laws if not problem.members and problem.over in ([], ["t"]) else ():
        problem.relations.append(relation.with_sides(lhs, rhs).as_equality())
        _note(problem, "model", f"{plain.to_text(lhs)} = {plain.to_text(rhs)}", "it has a start, and no other law")


def with_usual_times(problem: Problem) -> None:
    """x_tau is x a time tau ago, where nothing else uses that time. The n of nT < t < nT + D counts the periods.

    In a scheme with a step, t_n is n of them.
    """
    lacking = problem.names - problem.values.valued - problem.rated - _solved_for_outright(problem)
    idle = sorted(name for name in problem.values.valued - problem.names if name.startswith("tau"))
    meanings = {
        name: forms.call(sympy.Symbol(state), _TIME - sympy.Symbol(lag))
        for state in sorted(problem.rated)
        for lag in idle
        if (name := f"{state}_{lag}") in lacking
    }
    for name in sorted(problem.names - problem.values.valued - {str(r.lhs) for r in problem.relations}):
        if clock := re.fullmatch(r"(t(?:_hat|_tilde|_bar)?)_([nik])", name):
            steps = {f"{mark}_{clock[1]}" for mark in ("Delta", "delta", "d")} & problem.values.valued
            later = (node.args[-1] for r in problem.relations for node in nodes(r.lhs, forms.index))
            if len(steps) == 1 and sympy.Symbol(clock[2]) + 1 in later and clock[1] not in _stepped(problem):
                first = problem.values.number(f"{clock[1]}(0)") or 0
                meanings[name] = first + sympy.Symbol(clock[2]) * sympy.Symbol(*steps)
    for case in (case for r in problem.relations for case in nodes(r.sides, sympy.Piecewise)):
        starts = (test.lts for pair in case.args for test in pair.cond.atoms(*_ORDERINGS) if test.gts == _TIME)
        for start in sorted((start for start in starts if start.is_Mul), key=str):
            for count in map(
                sympy.Symbol, sorted({"n", "k", "m"} & set(free_names(start)) - problem.values.valued - problem.rated)
            ):
                if not (period := start / count).has(count) and not any(r.lhs == count for r in problem.relations):
                    meanings.setdefault(count.name, sympy.floor(_TIME / period))
    for name, meaning in meanings.items():
        problem.relations = [r.with_sides(r.lhs, rename(r.rhs, {name: meaning})) for r in problem.relations]
        _note(
            problem, name, f"{name} = {plain.to_text(meaning)}", "nothing else gives it, and that is its usual meaning"
        )


def _stepped(problem: Problem) -> set[str]:
    return {str(node.args[0]) for relation in problem.relations for node in nodes(relation.lhs, forms.index)}


def with_usual_rates(problem: Problem) -> None:
    """A position or a charge that the user starts, and that has no law, changes at the rate v or I."""
    values, rated = problem.values, problem.rated
    marks = {str(node.args[-1]) for r in problem.relations for node in nodes(r.sides, forms.diff)}
    if problem.members or problem.over not in ([], ["t"]) or marks - {"t", forms.DOT.name, forms.PRIME.name}:
        return
    if not marks and any(has_head(r.sides, forms.index, forms.call) for r in problem.relations):
        return  # A map.
    defined = {rule.name for rule in map(rule_of, problem.relations) if rule}
    keys = [parts_of(key) for key, line in values.lines.items() if line.origin == "user"]
    started = list(dict.fromkeys(name for name, _, place in keys if place == "0"))
    free = (problem.names | set(started)) - values.valued
    for name in sorted(rated):
        velocity = next((rate for rate in usual_rates(name) if re.fullmatch(r"v_\d*[xyz]", rate)), "")
        if velocity in problem.names - rated - defined - values.valued - _solved_for(problem) and (
            name in problem.started or velocity.endswith("z")
        ):
            holder = next(r for r in problem.relations if velocity in r.names)
            problem.relations.append(holder.with_sides(sympy.Symbol(velocity), forms.diff(sympy.Symbol(name), _TIME)))
    for name in (name for name in started if name not in rated | defined | values.valued):
        chain = [(rate, 1) for rate in usual_rates(name) if rate in free][:1]
        if not chain or chain[0][0] not in {*rated, *started}:
            chain += [(second, 2) for rate in usual_rates(name) for second in usual_rates(rate) if second in free][:1]
        for rate, order in chain:
            if law := next((r for r in problem.relations if {rate, name} & set(r.names)), None):
                slope = forms.derivative(sympy.Symbol(name), *[_TIME] * order)
                problem.relations.append(law.with_sides(slope, sympy.Symbol(rate)).as_equality())
                problem.unknowns += [name] if problem.unknowns and name not in problem.unknowns else []
                free.discard(rate)
                _note(problem, rate, f"{rate} = {name}" + "'" * order, f"{name} is given a start, and has no other law")


def with_usual_wholes(problem: Problem) -> None:
    """A distance, a speed or a population that papers define only in words. Unless a gloss says so, it is a doubt."""
    values, rated = problem.values, problem.rated
    if problem.members or problem.over not in ([], ["t"]) or not rated or not rated <= problem.started:
        return
    sides = sympy.Tuple(*(relation.sides for relation in problem.relations))
    lacking = problem.names - rated - values.valued - _solved_for_outright(problem)
    divisors = {str(power.base) for power in sides.atoms(sympy.Pow) if power.exp.is_negative}
    for name, whole in _wholes(rated, sides).items():
        if name not in lacking or (name != "v" and name not in divisors) or _is_worked_away(name, problem):
            continue
        holder, text = next(r for r in problem.relations if name in r.names), f"{name} = {plain.to_text(whole)}"
        problem.relations.append(holder.with_sides(sympy.Symbol(name), whole).as_equality())
        _note(problem, name, text, "nothing else gives it, and that is its usual meaning")
        if not ((gloss := problem.system.meanings.get(name)) and re.search(_GLOSSES[name], gloss.text)):
            question, remedy = f"Nothing gives {name}. Is {text}?", f'--set "{text.replace(" ", "")}"'
            problem.doubts.append(Doubt(question=question, remedy=remedy, subject=name, source=holder.source))


def _is_worked_away(name: str, problem: Problem) -> bool:
    """Whether each chain that holds it goes on to a side that doesn't."""
    ends = {id(relation.statement): relation for relation in sorted(problem.relations, key=lambda r: r.link)}
    return all(name not in relation.names for relation in ends.values())


def _wholes(rated: set[str], sides: sympy.Tuple) -> dict[str, sympy.Expr]:
    accelerated = {str(bare(node.args[0])) for node in nodes(sides, forms.diff) if len(node.args) == 3}
    speeds = {
        axis: forms.diff(sympy.Symbol(axis), _TIME) if axis in accelerated else sympy.Symbol(f"v_{axis}")
        for axis in "xyz"
        if axis in accelerated or f"v_{axis}" in rated
    }
    wholes = {"N": sympy.Add(*map(sympy.Symbol, sorted(rated)))} if {"S", "I"} <= rated <= set("SEIR") else {}
    if len(speeds) > 1:
        wholes["v"] = sympy.sqrt(sum(speed**2 for speed in speeds.values()))
        wholes |= {"r": sympy.sqrt(sum(sympy.Symbol(axis) ** 2 for axis in speeds))} if rated >= set(speeds) else {}
    return wholes


def _solved_for_outright(problem: Problem) -> set[str]:
    """What is defined, or stands in an equation with no rate."""
    implicit = (r.sides if not has_head(r.sides, forms.diff) and not rule_of(r) else r.lhs for r in problem.relations)
    return {name for side in implicit if not has_head(side, forms.diff) for name in free_names(side)}


def _solved_for(problem: Problem) -> set[str]:
    """What stands in an equation with no second derivative, and so may follow from it."""
    laws = (r for r in problem.relations if all(len(node.args) < 3 for node in nodes(r.sides, forms.diff)))
    return {name for law in laws if not rule_of(law) for name in law.names}


def without_asides(problem: Problem) -> None:
    """In I = dP/dA = f(t), drawn over t from no start, the middle only says what I is."""
    along = {*problem.limited, "t", forms.DOT.name, forms.PRIME.name}

    def direct(relation: Relation) -> Relation | None:
        first, *middle, last = relation.statement.sides if relation.statement.sides[1:] else relation.sides
        marks = {str(mark) for node in nodes(sympy.Tuple(*middle), forms.diff) for mark in node.args[1:]}
        if not first.is_Symbol or has_head(last, forms.diff) or marks <= along:
            return relation
        return relation.with_sides(first, relation.rhs) if relation.link == len(middle) + 1 else None

    if problem.limited and not problem.started:
        problem.cited = list(filter(None, map(direct, problem.cited)))
        problem.relations = list(problem.cited)


def with_usual_resets(problem: Problem) -> None:
    """A threshold and a reset that the user gives a state, and that nothing uses, make it fire."""
    values = problem.values
    idle = [key for key, line in values.lines.items() if line.origin == "user" and key not in problem.names]
    for state in sorted(problem.rated) if not problem.system.events and not problem.members else ():
        top, bottom = (
            [key for key in idle if re.fullmatch(f"{re.escape(state)}_({ends})", key)] for ends in (_THRESHOLD, _RESET)
        )
        if len(top) == len(bottom) == 1:
            reason = "it is given a threshold and a reset, which nothing else uses"
            when, then = (
                Line(text=text, origin="derived", reason=reason) for text in (f"{state} >= {top[0]}", bottom[0])
            )
            problem.system = problem.system.model_copy(update={"events": [Change(when=when, then={state: then})]})


def with_densities(problem: Problem) -> None:
    """A cross-section per solid angle, drawn against something else, is a name and no rate."""
    axes = set(problem.over or problem.limited)
    slopes = [r.lhs for r in problem.relations if r.lhs.func == forms.diff and len(r.lhs.args) == 2]
    names = {
        slope: sympy.Symbol(f"d{slope.args[0]}_d{slope.args[1]}")
        for slope in slopes
        if all(part.is_Symbol for part in slope.args) and str(slope.args[1]) not in axes
        if slope.args[1] not in (forms.DOT, forms.PRIME, _TIME)
    }
    if axes and axes <= problem.names and len(names) == len(slopes) and not problem.started and not problem.unknowns:
        problem.relations = [relation.mapped(lambda side: side.xreplace(names)) for relation in problem.relations]


def with_the_imaginary_unit(problem: Problem) -> None:
    """The paper counts with i elsewhere. In these equations of waves or of states it is only a factor."""
    unit, sides = sympy.Symbol("i"), sympy.Tuple(*(relation.sides for relation in problem.relations))
    if not sides.has(unit) or not (any(map(_OF_WAVES.match, problem.names)) or sides.has(sympy.Abs)):
        return
    taken = {*problem.rated, *problem.unknowns, *problem.over, *problem.limited, *problem.system.indices}
    taken |= {parts_of(key)[0] for key in problem.values.lines}
    taken |= {index for name in problem.rated for index in indices_in(name)}
    holders = [node for node in sympy.preorder_traversal(sides) if unit in node.args]
    if "i" not in taken and all(node.is_Mul for node in holders) and not {"L", "R"} <= problem.names:
        problem.relations = [
            relation.respelt(lambda side: tree.replace(side, tree.Node("i"), tree.IMAGINARY))
            for relation in problem.relations
        ]
        _note(problem, "i", "i is the imaginary unit", "nothing in these equations counts with it or gives it")
