"""One equality, as the algebra takes it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property

from mobius_lib.maths.latex import tree
from mobius_lib.maths.latex.tree import Node

from .evaluation import EITHER_SIGN
from .expression import Expr
from .lowering import Functions, Lowering, Path, subject_of

FACTOR = "×"
"""Opens the name of a factor that is 1 in the equation as printed."""
_MOST_SITES = 24
_NOT_ENTERED = ("diff", "call", "mean", "vec", "unit_vec", "index", "dot", "cross")


@dataclass(frozen=True, eq=False)
class Relation:
    """Making one raises `Unsupported` where a side is beyond the algebra."""

    left: Node
    right: Node
    functions: Functions
    origin: str = ""
    """The id of the equation that states it."""
    is_pointwise: bool = False
    """It picks out a point, so it is put in only after derivatives are taken."""

    def __post_init__(self) -> None:
        _ = self.sides

    @cached_property
    def _lowering(self) -> Lowering:
        return Lowering(self.functions, self.origin)

    @cached_property
    def sides(self) -> tuple[Expr, Expr]:
        return self._lowering.lower(self.left), self._lowering.lower(self.right)

    @cached_property
    def axes(self) -> set[str]:
        return self._lowering.axes

    @property
    def hidden(self) -> set[str]:
        return self._lowering.hidden

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(name for side in self.sides for name in side.names if not name.startswith(EITHER_SIGN))

    @cached_property
    def subject(self) -> str | None:
        """The name that it gives a formula for."""
        subject = subject_of(self.left, self.functions)
        return None if subject in self.sides[1].names else subject

    @cached_property
    def digits(self) -> int | None:
        """Of its shortest decimal that looks rounded."""
        decimals = [node.head for side in (self.left, self.right) for node in tree.nodes(side) if "." in node.head]
        counts = (len(text.replace(".", "").lstrip("0")) for text in decimals if not text.endswith((".5", ".25", ".0")))
        return min(counts, default=None)

    @cached_property
    def sites(self) -> list[Path]:
        """Where a slip may stand: a side, a term, an argument or an exponent. The right side's come first."""
        right = _sites(self.right, (1,)) if self.right.head != "0" else []
        return (right + (_sites(self.left, (0,)) if not self.subject or not right else []))[:_MOST_SITES]

    @cached_property
    def loosened(self) -> tuple[Expr, Expr]:
        """The sides with a factor at each site."""
        lowering = Lowering(self.functions, self.origin, {path: f"{FACTOR}{k}" for k, path in enumerate(self.sites)})
        return lowering.lower(self.left, (0,)), lowering.lower(self.right, (1,))

    def part(self, path: Path) -> Node:
        node = Node("=", (self.left, self.right))
        for at in path:
            node = node.args[at]
        return node

    def flipped(self) -> "Relation":
        return replace(self, left=self.right, right=self.left)

    def with_part(self, path: Path, part: Node) -> "Relation":
        left, right = put(Node("=", (self.left, self.right)), path, part).args
        return replace(self, left=left, right=right)


def put(node: Node, path: Path, part: Node) -> Node:
    if not path:
        return part
    return Node(
        node.head, tuple(put(arg, path[1:], part) if at == path[0] else arg for at, arg in enumerate(node.args))
    )


def parts(node: Node, closed: Collection[str] = ()) -> list[tuple[Path, Node]]:
    """Each with its path, the outermost first. Those with a `closed` head aren't entered."""
    found: list[tuple[Path, Node]] = [((), node)]
    for path, part in found:
        found += [((*path, at), arg) for at, arg in enumerate(part.args) if part.head not in closed]
    return found


def terms_of(node: Node) -> tuple[Node, ...]:
    return node.args if node.head == "+" else (node,)


def _sites(side: Node, path: Path) -> list[Path]:
    found, level = [path], [(side, path)]
    for node, place in level:
        for at, arg in enumerate(() if node.head in _NOT_ENTERED else node.args):
            if node.head in ("integral", "sum") and at:
                break
            level.append((arg, (*place, at)))
            is_exponent = node.head == "**" and at == 1
            is_under_root = node.head == "**" and node.args[1].head == "/" and arg.head in ("*", "/")
            if (
                node.head == "+"
                or is_exponent
                or is_under_root
                or node.head not in ("-", "*", "/", "**", "integral", "sum")
            ):
                found.append((*place, at))
    return found
