"""The heads that expressions use besides sympy's own.

They are inert, so that substituting into an expression never evaluates a derivative or a sum by accident. Every
symbol is a plain `Symbol(name)`, with no assumptions.
"""

from functools import cache, lru_cache

import sympy

diff = sympy.Function("diff")
"""`diff(u, x, x)`: one argument for each derivative. Nested ones are flattened by `derivative`."""
DOT = sympy.Symbol("_dot")
PRIME = sympy.Symbol("_prime")
"""What a dot or a prime differentiates by, until the model's axis is known."""

call = sympy.Function("call")
"""`call(f, x)` is the paper's own f(x); `call(diff(x, _prime), 0)` is x'(0); `call(e, Eq(x, 0))` is e at x = 0."""
index = sympy.Function("index")
"""`index(x, n + 1)` is x_{n+1} or x^{n+1}. A subscript with no arithmetic stays in the name: `x_n`."""

total = sympy.Function("sum")
product = sympy.Function("product")
integral = sympy.Function("integral")
"""`(body, variable, low, high)`, or `(body, what the limit says...)` where there are not two limits."""
ELSEWHERE = sympy.Symbol("_y")
"""The running variable of a convolution."""

vec = sympy.Function("vec")
"""`vec(r)`: a bold or arrowed symbol."""
unit_vec = sympy.Function("unit_vec")
dot = sympy.Function("dot")
cross = sympy.Function("cross")
grad = sympy.Function("grad")
div = sympy.Function("div")
curl = sympy.Function("curl")
laplacian = sympy.Function("laplacian")
mean = sympy.Function("mean")
"""Angle brackets around one expression."""
group = sympy.Function("group")
"""A tuple `(x, y, z)`, or a column vector."""
interval = sympy.Function("interval")
matrix = sympy.Function("matrix")
"""Its arguments are the rows, each a `group`."""
bra = sympy.Function("bra")
ket = sympy.Function("ket")
braket = sympy.Function("braket")

INERT = {
    head.__name__: head
    for head in (
        diff, call, index, total, product, integral, vec, unit_vec, dot, cross, grad, div, curl, laplacian, mean,
        group, interval, matrix, bra, ket, braket,
    )
}  # fmt: skip
for _head in INERT.values():  # SymPy builds this key anew whenever it hashes or compares a head.
    _head.class_key = staticmethod(cache(_head.class_key))


def derivative(body: sympy.Expr, *by: sympy.Expr) -> sympy.Expr:
    """`diff` in its normal form: flat, with the variables sorted."""
    if body.func == diff:
        body, by = body.args[0], (*body.args[1:], *by)
    return diff(body, *sorted(by, key=str)) if by else body


def names(expression: sympy.Basic) -> list[str]:
    """The free symbols' names, sorted, since sympy's own order changes with the hash seed."""
    return sorted(symbol.name for symbol in expression.free_symbols)


@lru_cache(maxsize=4096)
def spelling(expression: sympy.Basic) -> str:
    """`str`, remembered, for sorting the same expressions again and again."""
    return str(expression)
