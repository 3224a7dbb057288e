"""What the report says of a step."""

from collections.abc import Sequence

from mobius_lib.artifacts.findings import Finding
from mobius_lib.maths.latex import Statement, tree

from ..algebra.relation import Relation
from ..evidence import about, corrected_latex, listed, writer_for
from ..reading import Formula, Reading
from .deriving import Derivation
from .links import Link
from .moves import CONVENTION, SPECIAL_VALUE

_SLIPS = {
    "sign": "a sign is wrong",
    "factor": "a factor is wrong",
    "power": "a power is wrong",
    "symbol": "a symbol is wrong",
    "term": "a term is missing",
    "derivation": "one side is wrong",
}


def how(derivations: Sequence[Derivation]) -> str:
    ways = []
    for derivation in derivations:
        relations = [derivation.target, *(premise.relation for premise in derivation.premises)]
        heads = {
            node.head for relation in relations for side in (relation.left, relation.right) for node in tree.nodes(side)
        }
        ways += [premise.move for premise in derivation.premises if premise.move not in ("", SPECIAL_VALUE, CONVENTION)]
        ways += [way for head, way in (("integral", "integrating"), ("sum", "summing"), ("diff", "differentiating"))
                 if head in heads][:1]  # fmt: skip
        ways += ["a limit"] * bool(derivation.limit)
    return ", ".join(dict.fromkeys(ways)) or "algebra"


def slip(
    link: Link, mended: Derivation, statement: Statement, parents: list[Formula], reading: Reading, is_backwards: bool
) -> Finding:
    assert mended.edit is not None
    edit, write = mended.edit, writer_for(link.statement, reading).latex
    if edit.missing:
        change = f"${write(edit.missing)}$ should be added"
    else:
        change = f"${write(link.relation.part(edit.path))}$ should be ${write(edit.part)}$"
    others = listed([parent.title for parent in parents])
    if is_backwards:
        fault = f"doesn't agree with {others}"
    else:
        fault = f"doesn't follow from {others}" if parents else "has sides that are not equal"
    what = "a term is miscopied" if edit.kind == "term" and not edit.missing else _SLIPS[edit.kind]
    limit = mended.limit
    where = f"as ${write(tree.Node(limit.name))}$ tends to {limit.towards}" if limit else "at seeded points"
    return about(
        link.formula,
        reading,
        kind=edit.kind,
        message=f"{fault}: {what}. {change}.",
        corrected=corrected_latex(link.formula, link.statement, statement, reading),
        parents=[parent.equation.id for parent in parents],
        evidence=f"Tested {where} ({how([mended])}): it fails as printed, and holds with this one change.",
    )


def mere_limit(link: Link, found: Derivation, parents: list[Formula], reading: Reading) -> Finding:
    assert found.limit is not None
    name = writer_for(link.statement, reading).latex(tree.Node(found.limit.name))
    source = f"follows from {listed([parent.title for parent in parents])}" if parents else "holds"
    return about(
        link.formula,
        reading,
        kind="term",
        message=f"is printed as exact, but {source} only as ${name}$ tends to {found.limit.towards}.",
        parents=[parent.equation.id for parent in parents],
        evidence=f"Tested at seeded points ({how([found])}): it fails at ordinary values, and holds in that limit.",
    )


def broken_condition(link: Link, condition: Relation, parents: list[Formula], reading: Reading) -> Finding:
    write = writer_for(link.statement, reading).latex
    stated = f"${write(condition.left)}={write(condition.right)}$"
    return about(
        link.formula,
        reading,
        kind="condition",
        message=f"doesn't meet the condition {stated} that it is given with.",
        parents=[parent.equation.id for parent in parents],
        evidence=f"It solves its equation, but {stated} fails at every seeded point.",
    )
