"""Our LaTeX grammar: tokens, nested tokens, statements, an expression tree, and sympy only on demand."""

from .context import Context, read_context
from .statements import Reading, Statement, outline_latex, parse_latex, read_latex
from .tokens import LatexError

__all__ = [
    "Context",
    "LatexError",
    "Reading",
    "Statement",
    "outline_latex",
    "parse_latex",
    "read_context",
    "read_latex",
]
