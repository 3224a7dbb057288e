import json
import re
import subprocess
import sys

import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from mobius_lib.maths import plain
from mobius_lib.maths.latex import LatexError, outline_latex, parse_latex, read_context, read_latex
from mobius_lib.maths.latex import vocabulary as words
from mobius_lib.maths.latex.nesting import nest
from mobius_lib.maths.latex.tokens import walk


def expression(latex, *others):
    (statement,) = parse_latex(latex, read_context([latex, *others]))
    return statement.sides[-1]


@pytest.mark.parametrize(
    ("latex", "meant"),
    [
        ("a/bc", "a/(b*c)"),
        (r"\hbar^2/2m", "hbar^2/(2*m)"),
        ("1/2 m v^2", "m*v^2/2"),
        (r"1/2\pi", "1/(2*pi)"),
        (r"g/l\sin\theta", "g*sin(theta)/l"),
        (r"\ddot x = -k/mx", "-k*x/m"),
        (r"\sqrt{a+b}c", "sqrt(a+b)*c"),
        (r"\sqrt[3]{a}", "a^(1/3)"),
        (r"{a+b \over 2}", "(a+b)/2"),
        (r"\frac12 x", "x/2"),
        (r"\sin^2 x", "sin(x)^2"),
        (r"\sin\omega t", "sin(omega*t)"),
        (r"\cos\omega(t-t_0)", "cos(omega*(t-t_0))"),
        (r"\sin\theta_1\cos\theta_2", "sin(theta_1)*cos(theta_2)"),
        (r"\cos\theta\dot\phi", "cos(theta)*diff(phi,_dot)"),
        (r"\sin\pi x/L", "sin(pi*x/L)"),
        (r"\sin\theta/\lambda", "sin(theta)/lambda"),
        (r"\tan^{-1}(y/x)", "atan(y/x)"),
        (r"Asin(\sqrt{\lambda}x)+exp(-x)", "A*sin(sqrt(lambda)*x)+exp(-x)"),
        (r"\log_{10} x", "log(x)/log(10)"),
        (r"\operatorname{sech}^2(x)", "sech(x)^2"),
        (r"e^{-t}+e^2", "exp(-t)+e^2"),
        (r"e^{ikx}", "exp(1j*k*x)"),
        (r"|\psi|^2\psi^*", "abs(psi)^2*conjugate(psi)"),
        (r"|a|+\left|b|c|\right|", "abs(a)+abs(b*abs(c))"),
        (r"4.08\times10^{-10}", "4.08*10^-10"),
        (r"299\,792\,458 + 0{,}5", "299792458.5"),
        (r"\sin 30^\circ", "1/2"),
        (r"\frac{\mathrm{d}^2x}{\mathrm{d}t^2}", "diff(x,t,t)"),
        (r"d^2x/dt^2", "diff(x,t,t)"),
        (r"\frac{d}{dt}(mv)", "diff(m*v,t)"),
        (r"\frac{\delta^2u}{\delta x^2}", "diff(u,x,x)"),
        (r"u\left|_{x=0}\right.", "u(Eq(x,0))"),
        (r"(\dot S+\dot E)(t)", "call(diff(S,_dot)+diff(E,_dot),t)"),
        (r"x_{t+1}=x_t+\xi_{x,t}+\xi_{y,t}", "x_t+xi_xt+xi_yt"),
        (r"\sum_{s'=\pm1}s'C^0_{s'}", "sum(s_prime*C_s_prime_0,s_prime,_pm)"),
        (r"lsen\theta", "l*sin(theta)"),
        (r"\frac{d_1}{d_2}", "d_1/d_2"),
        (r"\frac{\partial^2u}{\partial x\partial y}", "diff(u,x,y)"),
        (r"\partial_x^2u+\partial_tu\partial_xv", "diff(u,x,x)+diff(u,t)*diff(v,x)"),
        (r"u_t=u_{xx}+uu_x", "diff(u,x,x)+u*diff(u,x)"),
        (r"u_t=(u^2)_x+u_{xx}", "diff(u^2,x)+diff(u,x,x)"),
        (r"\partial_tu=\Delta u", "laplacian(u)"),
        (r"\frac{\partial t}{\partial s}=a\Delta t", "a*Delta_t"),
        (r"v\Delta t", "v*Delta_t"),
        (r"\nabla\cdot(k\nabla T)+\nabla^2T", "div(k*grad(T))+laplacian(T)"),
        (r"(\mathbf{u}\cdot\nabla)\mathbf{u}", "dot(vec(u),grad(vec(u)))"),
        (r"\left[-\frac{d^2}{dx^2}+V\right]\psi", "-diff(psi,x,x)+V*psi"),
        (r"\left(\frac{1}{r^2}\frac{d}{dr}r^2\frac{d}{dr}\right)R", "diff(r^2*diff(R,r),r)/r^2"),
        (r"\hat H=-\frac{d^2}{dx^2}+V", "-diff(_operand,x,x)+V*_operand"),
        (r"\left.\frac{\partial u}{\partial x}\right|_{x=0}", "call(diff(u,x),Eq(x,0))"),
        (r"\vec v\times\vec B", "cross(vec(v),vec(B))"),
        (r"\int_0^T I\,dt", "integral(I,t,0,T)"),
        (r"\int_0^1dx\,x^2", "integral(x^2,x,0,1)"),
        (r"\sum_{n=0}^\infty a_nx^n", "sum(a_n*x^n,n,0,inf)"),
        (r"\langle a|H|b\rangle+|c\rangle", "braket(a,H,b)+ket(c)"),
        (r"dX=-aXdt+\sigma dW", "-a*X*d_t+sigma*d_W"),
        (r"dy/dt=cxy-dy", "c*x*y-d*y"),
        (r"x_{n+1}=rx_n(1-x_n)", "r*x_n*(1-x_n)"),
        (r"x^{n+1}=x^n+hv^n+x^{n-1}", "x_n+h*v_n+index(x,n-1)"),
        (r"p+K\sin\theta\bmod 2\pi", "mod(p+K*sin(theta),2*pi)"),
        (r"\dot{[R1]}=-\delta[R1]", "-delta*R1"),
        (r"\dot N=rN(1-N/K)", "r*N*(1-N/K)"),
        (r"\dot x=x(t-\tau)+x(1-y)", "x(t-tau)+x*(1-y)"),
        (r"k(\Delta x)^2", "k*Delta_x^2"),
        (r"J_1(ka)", "besselj(1,k*a)"),
        (r"V=\begin{cases}V_0,&0<x<a\\0,&\text{otherwise}\end{cases}", "piecewise(V_0,And(0<x,x<a),0,True)"),
        (r"V=\left\{\begin{array}{ll}1&\text{if }x\in(0,L)\\0&x>L\end{array}\right.",
         "piecewise(1,And(0<=x,x<=L),0,x>L)"),
    ],
)  # fmt: skip
def test_notation(latex, meant):
    assert expression(latex) == plain.from_text(meant)


@pytest.mark.parametrize(
    ("latex", "elsewhere", "meant"),
    [
        (r"\gamma(\rho^{1/3})+1", r"\gamma(x)=x^2", "gamma(rho^(1/3))+1"),
        (r"\gamma(\rho^{1/3})+1", r"\gamma=2", "gamma*rho^(1/3)+1"),
        ("f_1(x+1)y", "f_i(u)=a_iu", "f_1(x+1)*y"),
        ("Ri", "di/dt=1", "R*i"),
        ("a+bdt", "d=2", "a+b*d*t"),
        (r"\mathcal{L}=L\varphi", r"\phi=1", "L*varphi"),
        ("g=9,81", "a=0,25", "9.81"),
    ],
)
def test_other_formulae_settle_the_meaning(latex, elsewhere, meant):
    assert expression(latex, elsewhere) == plain.from_text(meant)


@pytest.mark.parametrize(
    ("latex", "texts"),
    [
        (r"a=1,\quad b=2.", [("a", "1"), ("b", "2")]),
        (r"a=1\quad and\quad b=2", [("a", "1"), ("b", "2")]),
        (r"H=a\\+b\\=c", [("H", "a + b", "c")]),
        (r"H=a+\\+b", [("H", "a + b")]),
        (r"\begin{cases}a=b\\-c=d\end{cases}", [("a", "b"), ("-c", "d")]),
        (r"\left\{\begin{aligned}a&=b&c&=f\\g&=h\end{aligned}\right.", [("a", "b"), ("c", "f"), ("g", "h")]),
        (r"a=b\Rightarrow c=f", [("a", "b"), ("c", "f")]),
        (r"\alpha,\beta=1, 2", [("group(alpha, beta)", "group(1, 2)")]),
    ],
)
def test_cutting_into_statements(latex, texts):
    assert [statement.texts for statement in parse_latex(latex)] == texts


def test_conditions_units_and_spellings_are_kept():
    (law,) = parse_latex(r"y=F_\mathrm{D}x,\quad\text{for }0<x\le L")
    assert [condition.relations for condition in law.conditions] == [("<", "<=")]
    assert law.printed["F_D"] == r"F_\mathrm{D}"
    (value,) = parse_latex(r"g=9.81\,\mathrm{m/s^2}")
    assert (value.texts, value.unit) == (("g", "9.81"), r"\mathrm{m/s^2}")


def test_a_bad_row_spares_the_others_and_says_where():
    latex = r"a=b\\c=(f\\g=h"
    reading = read_latex(latex)
    assert [(statement.row, statement.texts) for statement in reading.statements] == [(0, ("a", "b")), (2, ("g", "h"))]
    assert reading.sympy_repr is None
    with pytest.raises(LatexError) as raised:
        parse_latex(latex)
    assert latex[raised.value.position] == "("


@pytest.mark.parametrize(
    "latex",
    ["", "(" * 500 + "x" + ")" * 500, "{" * 5000, "x" * 30000, "9^{9^{9^9}}", "(10^9)!", "1/0", "x" + "!" * 900,
     "x" + "^2" * 900, "a" + "/b" * 3000, r"(\partial_x+\partial_y+a)^4" * 9 + "u", r"\foo x"],
)  # fmt: skip
def test_hostile_input_is_refused(latex):
    with pytest.raises(LatexError):
        parse_latex(latex)


def test_an_outline_needs_no_sympy():
    code = (
        "import sys; from mobius_lib.maths.latex import outline_latex;"
        "print(outline_latex('E=mc^2').sympy_repr, 'sympy' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "Eq(E, m*c**2) False"


ATOMS = st.sampled_from([*sympy.symbols("a b x y omega_0 theta"), sympy.Integer(2), sympy.Integer(7), sympy.pi])
EXPRESSIONS = st.recursive(
    ATOMS,
    lambda inner: st.one_of(
        st.builds(lambda f, a: f(a), st.sampled_from([sympy.sin, sympy.exp, sympy.tanh, sympy.sqrt, sympy.Abs]), inner),
        st.builds(sympy.Add, inner, inner),
        st.builds(sympy.Mul, inner, inner),
        st.builds(lambda a, b: a - b, inner, inner),
        st.builds(lambda a, b: a / (b**2 + 1), inner, inner),
    ),
    max_leaves=7,
)


@settings(max_examples=150)
@given(EXPRESSIONS)
def test_round_trip_through_latex_and_plain_text(original):
    point = {"a": 0.7, "b": 1.3, "x": 0.4, "y": 1.9, "omega_0": 0.2, "theta": 1.1}
    latex = sympy.latex(original).replace("e^{", r"\mathrm{e}^{")
    if re.search(r"(?<![a-z])e(?![a-z}])", latex):
        return
    read = expression(latex, "a+b+x+y")
    expected = plain.evaluate(original, point)
    for form in (read, plain.from_text(plain.to_text(read))):
        assert plain.evaluate(form, point) == (expected and pytest.approx(expected))


PIECES = r"""x d e i ( ) [ ] | ^ _ { } 2 0 . , = < + - / ' ! & ; : \\ \frac \partial \nabla \sin \int \sum \quad \Delta
    \dot \text{and} \text{for} \mathrm{m} \bmod \langle \rangle \begin{cases} \end{cases} \cdot \mathbf{v}
    \circ \sqrt"""


@settings(max_examples=600)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=10))
def test_any_input_gives_statements_or_a_reason(pieces):
    reading = read_latex(" ".join(pieces))
    assert reading.statements or reading.reason


def test_no_symbol_is_dropped_from_formulae_as_authors_typed_them(shared):
    lines = (shared / "sets" / "im2latex.jsonl").read_text(encoding="utf-8").splitlines()
    # These become operators, constants and function heads.
    absorbed = {"d", "e", "i", "j", "Delta", "delta", "J", "T", "mod", "lim", "def", *words.FUNCTIONS}
    absorbed |= words.CONDITION_WORDS | words.JOINING_WORDS | words.OTHERWISE_WORDS
    read = 0
    for latex in (json.loads(line)["latex"] for line in lines):
        reading = outline_latex(latex)
        if reading.errors:
            continue
        read += 1
        parts = [part for statement in reading.statements for part in (statement, *statement.conditions)]
        kept = " ".join(text or "" for part in parts for text in (*part.texts, *part.units, *part.remarks))
        letters = {words.LETTERS.get(t.text, t.text) for level in walk(nest(latex)) for t in level if t.is_letter}
        assert [letter for letter in sorted(letters - absorbed) if letter.lower() not in kept.lower()] == [], latex
    assert read > 0.75 * len(lines)
