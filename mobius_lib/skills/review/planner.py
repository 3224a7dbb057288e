"""The plan of a paper's model: its values, its equations as steps, and the words that the paper puts round them."""

import re
from functools import lru_cache

import sympy

from mobius_lib.artifacts.claims import Claims
from mobius_lib.artifacts.model import Law, Model, Named, Parameter
from mobius_lib.artifacts.paper import Block, TextBody
from mobius_lib.artifacts.review import Given, Plan, Step
from mobius_lib.errors import MobiusError
from mobius_lib.families import traits_of
from mobius_lib.maths import forms
from mobius_lib.maths.latex import LatexError, parse_latex
from mobius_lib.maths.names import plain_name
from mobius_lib.maths.plain import evaluate, from_text
from mobius_lib.maths.validity import start_name, written_out
from mobius_lib.review.formulae import settled, shown, written
from mobius_lib.review.reading import derivatives
from mobius_lib.text.maths import Maths, replace_maths
from mobius_lib.text.sentences import sentences
from mobius_lib.text.unmarked import words_before
from mobius_lib.units.flat import flatten_maths

SHORT_NOTE = 3500
"""A text up to this many characters is all about its one model."""
SENTENCES_AROUND = 3


def make_plan(model: Model, text: TextBody | None, claims: Claims | None, tags: list[str], scheme: str) -> Plan:
    values = model.values()
    limits = {a.name: [evaluate(written_out(model, from_text(end)), values) for end in (a.start, a.end)]
              for a in model.axes}  # fmt: skip
    time = sympy.Symbol(axis.name if (axis := model.axis("time")) else "t")
    passages = _passages(model, text)
    return Plan(
        problem=" ".join(_in_plain_names(words, time) for _, words in passages),
        assumptions=[f"Approximation named in the paper: {tag}." for tag in tags],
        givens={**_asides(model, claims, passages, time), **_givens(model, claims)},
        steps=_steps(model, _is_short(text)),
        scheme=scheme,
        time=time.name,
        is_excerpt=not _is_short(text),
        span={name: (start or 0.0, (start or 0.0) if end is None else end) for name, (start, end) in limits.items()},
    )


def _unit(named: Named) -> str | None:
    """A value printed without a unit has an unknown dimension, not none."""
    if named.name == "t" and named.unit not in (None, "1"):
        return "s"  # The model's unit for it may have been inferred from the very equation that is wrong.
    return named.unit if named.unit != "1" or getattr(named, "unit_printed", None) not in (None, "1") else None


def _givens(model: Model, claims: Claims | None) -> dict[str, Given]:
    givens = {
        p.name: Given(value=p.value, unit=_unit(p), description=p.description, missing=p.value is None)
        for p in model.parameters
    }
    givens |= {draw.name: Given(unit=_unit(draw), description=draw.description) for draw in model.draws}
    printed_units = {claim.id: claim.unit_si for claim in claims.numerical_claims} if claims else {}
    for start in model.starts:
        value = evaluate(written_out(model, from_text(start.value)), model.values())
        unit = printed_units.get(start.source.claim_id or "") if start.source and start.origin == "paper" else None
        if value is not None and start.origin != "default":
            givens[start_name(start.variable, start.order)] = Given(value=value, unit=None if unit == "1" else unit)
    return givens


def _steps(model: Model, with_side_formulae: bool) -> list[Step]:
    named: dict[str, Named] = {n.name: n for n in model.named() if not isinstance(n, Parameter)}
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
    for root in model.roots:
        unknowns, ids = [unknown.name for unknown in root.unknowns], [i for law in root.laws for i in law.equation_ids]
        formula = "; ".join(written(sympy.S.Zero, from_text(law.lhs) - from_text(law.rhs)) for law in root.laws)
        steps.append(step(f"Solve for {', '.join(unknowns)}", formula, unknowns, ids))
    traits = traits_of(model)
    verb = "Evaluate" if traits.formula else "Iterate" if traits.stepped else "Solve for"
    laws = [step(f"{verb} {', '.join(subject(law))}", _as_printed(model, law), subject(law), law.equation_ids)
            for law in model.laws]  # fmt: skip
    # A name that cancels from a law, as a mass may, is no part of the model but still matters to the audit.
    cancelled = {name for law in laws for name in law.inputs} - {*named, *(p.name for p in model.parameters)}
    for name, related in {r.lhs: r for r in model.related[::-1] if r.lhs in cancelled}.items():
        steps.append(step(f"Work out {name}", written(from_text(name), from_text(related.rhs)), [name], []))
    steps += laws
    for event in (event for event in model.events if event.resets):
        formula = "; ".join(written(from_text(reset.lhs), from_text(reset.rhs)) for reset in event.resets)
        steps.append(step("Reset at the event", formula, [], [], event.trigger))
    made = {*named, *cancelled, *(p.name for p in model.parameters)}
    for related in model.related if with_side_formulae and steps else []:
        heads = {node.func for node in from_text(related.rhs).atoms(sympy.Function)} & set(forms.INERT.values())
        if related.lhs.isidentifier() and related.lhs not in made and heads <= {forms.diff}:
            formula = written(from_text(related.lhs), from_text(related.rhs))
            steps.append(step(f"Work out {related.lhs}, stated beside the model", formula, [related.lhs], []))
            steps[-1].equation_ids, steps[-1].page, steps[-1].is_aside = [related.equation_id], related.page, True
            made.add(related.lhs)
    whole = f"Compute the {model.family} model."
    return steps or [Step(description=whole, equation_ids=list(pages), page=min(pages.values(), default=1))]


def _as_printed(model: Model, law: Law) -> str:
    """The paper's own arrangement where it is this one law, so that a critique names a term that the reader can see."""
    lhs, rhs = from_text(law.lhs), from_text(law.rhs)
    if traits_of(model).stepped:
        return written(forms.index(lhs, sympy.Symbol(model.axes[0].name) + 1), rhs)
    for printed in (printed for printed in model.printed if printed.equation_id in law.equation_ids):
        left, right = from_text(printed.lhs), from_text(printed.rhs)
        heads = {node.func for node in (left - right).atoms(sympy.Function)} & set(forms.INERT.values())
        if heads <= {forms.diff} and (left - right).has(lhs):
            rest = (left - right).xreplace({lhs: rhs})
            nodes = [*derivatives(rest), *map(sympy.Symbol, forms.names(rest))]
            left_over = rest.xreplace({node: sympy.Float(0.4 + 0.09 * i) for i, node in enumerate(nodes)})
            if evaluate(sympy.Abs(left_over), {}) is not None and abs(left_over) < 1e-9:
                return written(left, right)
    return written(lhs, rhs)


def _prose(text: TextBody | None) -> list[Block]:
    return [block for block in text.blocks() if block.kind in ("paragraph", "display")] if text else []


def _is_short(text: TextBody | None) -> bool:
    return sum(len(block.text) for block in _prose(text)) <= SHORT_NOTE


def _passages(model: Model, text: TextBody | None) -> list[tuple[Block, str]]:
    blocks = _prose(text)
    if _is_short(text):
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
    def plain(maths: Maths) -> str:
        return "; ".join(map(row, maths.latex.replace("&", "").split("\\\\")))

    def row(latex: str) -> str:
        latex = latex.strip()
        stop = latex[-1:] if latex[-1:] in ".," else ""
        parts = re.split(r"(=|\\ll\b|\\gg\b|\\approx\b)", latex.removesuffix(stop))
        signs = {"=": " = ", "\\ll": " << ", "\\gg": " >> ", "\\approx": " ≈ "}
        return "".join(signs.get(part) or _plain_side(part.strip(), time) for part in parts) + stop

    return replace_maths(words, plain)


@lru_cache(maxsize=4096)  # Each of a paper's experiments is planned from the same sentences.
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
