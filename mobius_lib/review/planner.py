"""The plan of a paper's model: its values, its equations as steps, and the words that the paper puts round them."""

import re

import sympy

from ..artifacts.claims import Claims
from ..artifacts.model import Law, Model, Named
from ..artifacts.paper import Block, TextBody
from ..artifacts.review import Given, Plan, Step
from ..errors import MobiusError
from ..maths import forms
from ..maths.latex import LatexError, parse_latex
from ..maths.names import plain_name
from ..maths.plain import evaluate, from_text
from ..maths.validity import start_name, written_out
from ..units.flat import flatten_maths
from .formulae import settled, shown, written
from .prose import sentences, words_before
from .reading import derivatives

SHORT_NOTE = 3500
"""A text up to this many characters is all about its one model."""
SENTENCES_AROUND = 3
_MATHS = re.compile(r"\$\$(.+?)\$\$|(?<!\\)\$((?:\\.|[^$\\])+)\$", re.DOTALL)


def make_plan(model: Model, text: TextBody | None, claims: Claims | None, tags: list[str], scheme: str) -> Plan:
    values = model.values()
    limits = {a.name: [evaluate(written_out(model, from_text(end)), values) for end in (a.start, a.end)]
              for a in model.axes}  # fmt: skip
    time = sympy.Symbol(model.axes[0].name if model.axes else "t")
    passages = _passages(model, text)
    return Plan(
        problem=" ".join(_in_plain_names(words, time) for _, words in passages),
        assumptions=[f"Approximation named in the paper: {tag}." for tag in tags],
        givens={**_asides(model, claims, passages, time), **_givens(model)},
        steps=_steps(model),
        scheme=scheme,
        span={name: (start or 0.0, (start or 0.0) if end is None else end) for name, (start, end) in limits.items()},
    )


def _unit(named: Named) -> str | None:
    """A value printed without a unit has an unknown dimension, not none."""
    return named.unit if named.unit != "1" or getattr(named, "unit_printed", None) not in (None, "1") else None


def _givens(model: Model) -> dict[str, Given]:
    givens = {
        p.name: Given(value=p.value, unit=_unit(p), description=p.description, missing=p.value is None)
        for p in model.parameters
    }
    for start in model.starts:
        value = evaluate(written_out(model, from_text(start.value)), model.values())
        if value is not None and start.origin != "default":
            givens[start_name(start.variable, start.order)] = Given(value=value)
    return givens


def _steps(model: Model) -> list[Step]:
    named: dict[str, Named] = {n.name: n for n in (*model.axes, *model.variables, *model.definitions)}
    pages = {printed.equation_id: printed.page for printed in model.printed}

    def step(description: str, formula: str, made: list[str], ids: list[str], when: str = "") -> Step:
        names = sorted({name for side in re.split(" = |;", formula) for name in forms.names(from_text(side))})
        labels = [p.label for p in model.printed if p.equation_id in ids and p.label]
        return Step(
            description=description + (f", from equation ({'), ('.join(dict.fromkeys(labels))})." if labels else "."),
            inputs=[name for name in names if name not in made],
            outputs=made,
            formula=formula,
            units={name: unit for name in names if name in named and (unit := _unit(named[name]))},
            meanings={name: named[name].description for name in made if name in named and named[name].description},
            when=when,
            equation_ids=ids,
            page=next((pages[id_] for id_ in ids if id_ in pages), min(pages.values(), default=1)),
        )

    def subject(law: Law) -> list[str]:
        variables = [variable.name for variable in model.variables]
        return [name for name in forms.names(from_text(law.lhs)) if name in variables][:1]

    steps = [
        step(f"Work out {d.name}", written(sympy.Symbol(d.name), from_text(d.expression)), [d.name], d.equation_ids)
        for d in model.definitions
    ]
    for law in model.laws:
        made, verb = subject(law), {"closed-form": "Evaluate", "map": "Iterate"}.get(model.family, "Solve for")
        steps.append(step(f"{verb} {', '.join(made)}", _as_printed(model, law), made, law.equation_ids))
    for event in (event for event in model.events if event.resets):
        formula = "; ".join(written(from_text(reset.lhs), from_text(reset.rhs)) for reset in event.resets)
        steps.append(step("Reset at the event", formula, [], [], event.trigger))
    whole = f"Compute the {model.family} model."
    return steps or [Step(description=whole, equation_ids=list(pages), page=min(pages.values(), default=1))]


def _as_printed(model: Model, law: Law) -> str:
    """The paper's own arrangement where it is this one law, so that a critique names a term that the reader can see."""
    solved = (from_text(law.lhs), from_text(law.rhs))
    if model.family == "map":
        return written(forms.index(solved[0], sympy.Symbol(model.axes[0].name) + 1), solved[1])
    for printed in (printed for printed in model.printed if printed.equation_id in law.equation_ids):
        sides = sympy.Tuple(from_text(printed.lhs), from_text(printed.rhs))
        heads = {node.func for node in sides.atoms(sympy.Function)} & set(forms.INERT.values())
        bodies = [node.args[0] for node in derivatives(sides) if not node.args[0].is_Symbol]
        axes = {sympy.Symbol(axis.name) for axis in model.axes}
        highest = [other for other in model.laws if sides.has(from_text(other.lhs))]
        is_this_law = (highest == [law] and bool(derivatives(solved[0]))) or sides[0] == solved[0]
        if (
            is_this_law
            and heads <= {forms.diff}
            and not bodies
            and sides.free_symbols - axes == (sympy.Tuple(*solved).free_symbols - axes)
        ):
            return written(*sides)
    return written(*solved)


def _passages(model: Model, text: TextBody | None) -> list[tuple[Block, str]]:
    blocks = [b for b in text.blocks() if b.kind in ("paragraph", "display")] if text else []
    if sum(len(block.text) for block in blocks) <= SHORT_NOTE:
        return [(block, block.text) for block in blocks]
    ids = {printed.equation_id for printed in model.printed}
    kept: dict[int, set[int]] = {}
    for position in (position for position, block in enumerate(blocks) if block.equation_id in ids):
        kept.setdefault(position, set()).add(0)
        for neighbour in (position - 1, position + 1):
            if 0 <= neighbour < len(blocks) and blocks[neighbour].kind == "paragraph":
                count = range(len(sentences(blocks[neighbour].text)))
                near = count[-SENTENCES_AROUND:] if neighbour < position else count[:SENTENCES_AROUND]
                kept.setdefault(neighbour, set()).update(near)
    return [(blocks[at], " ".join(s for n, s in enumerate(sentences(blocks[at].text)) if n in kept[at]))
            for at in sorted(kept)]  # fmt: skip


def _asides(
    model: Model, claims: Claims | None, passages: list[tuple[Block, str]], time: sympy.Symbol
) -> dict[str, Given]:
    """Values beside the equations that the equations don't use. A wall's speed among them is a clue."""
    by_id = {block.id: (block, words) for block, words in passages}
    taken = {named.name for named in (*model.axes, *model.variables, *model.definitions, *model.parameters)}
    asides = {}
    for claim in claims.numerical_claims if claims else []:
        block, words = by_id.get(claim.block_id, (None, ""))
        if block is None or block.text[claim.start : claim.end] not in words or claim.claim_type == "cited":
            continue
        name = claim.symbol or f"{claim.value:g} {claim.unit_printed}".strip()
        if claim.relation in ("=", "~") and re.split(r"['(]", name)[0] not in taken and (claim.symbol or " " in name):
            lead = block.text[: claim.start]
            lead = lead[: lead.rfind("$")] if lead.count("$") % 2 else lead
            before = _in_plain_names(lead, time)
            unit = None if claim.unit_ucum == "1" else claim.unit_ucum
            asides[name] = Given(value=claim.value, unit=unit, description=words_before(before, len(before)))
    return asides


def _in_plain_names(words: str, time: sympy.Symbol) -> str:
    def plain(match: re.Match[str]) -> str:
        latex = (match[1] or match[2]).strip()
        stop = latex[-1:] if latex[-1:] in ".," else ""
        parts = re.split(r"(=|\\ll\b|\\gg\b|\\approx\b)", latex.removesuffix(stop))
        signs = {"=": " = ", "\\ll": " << ", "\\gg": " >> ", "\\approx": " ≈ "}
        return "".join(signs.get(part) or _plain_side(part.strip(), time) for part in parts) + stop

    return _MATHS.sub(plain, words)


def _plain_side(latex: str, time: sympy.Symbol) -> str:
    if not re.match(r"\\dd?ot", latex) and (name := plain_name(latex)):
        return name
    if latex and not re.match(r"[-+]?[\d.]+\s*($|\\times|\\,|\\ |\\mathrm|\\text|\^)|[\^_]", latex):
        try:
            statements = parse_latex(latex)
            if len(statements) == len(statements[0].sides) == 1:
                return shown(settled(statements[0].sides[0], (), time)).replace(", ", ",")
        except (LatexError, MobiusError, IndexError):
            pass
    return flatten_maths(latex).text
