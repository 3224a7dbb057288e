"""Shorthands that are spelt out in an equation's LaTeX, before the grammar reads it."""

import re

from .lexicon import Lexicon

_PRESSURE_GRADIENT = re.compile(r"\\(?:nabla|partial)(?:[\^_](?:\{[^{}]*\}|\S))? ?[pP](?![a-z])")
_IN_A_FLOW = {
    r"\\nabla\^(?:\*|\{(?:\*|\\ast)\})": r"\\nabla ",
    r"\\nabla\^\{(?:\*|\\ast) ?2\}": r"\\nabla^{2}",
    r"\\frac\{(?:D|\\mathrm\{D\})(.{1,40}?)\}\{(?:D|\\mathrm\{D\}) ?t\}": r"\\frac{\\partial \1}{\\partial t_{D}}",
}
"""Only a balance of momentum has these, and the grammar would cancel or refuse them."""
_D = r"(?:d|\\partial|\\mathrm\{d\}) ?"
_RATE_OF_A_UNIT = re.compile(rf"(?:\\d?dot\{{|\\frac\{{{_D})(\\?[a-zA-Z]+)\}}?\^\{{(?:i|\(i\))\}}")
_PAIR = r"_\{(\w|\\mathrm\{\w\})([,/(])(\w|\\mathrm\{\w\})\)?\}"
_RATE_OF_A_PAIR = re.compile(
    rf"(?:\\d?dot\{{\\?\w+\}}|(?:\\frac\{{{_D}(?:\^\{{?2\}}?)?|\\partial_\{{t\}})\\?\w+){_PAIR}"
)
_DEFINED_PAIR = re.compile(rf" *\\?[a-zA-Z]+{_PAIR}(?:\^\{{2\}})?(?:\([^=]*\))? ?=")
_CONJUGATE = re.compile(
    r"([+-]) ?(?:\\(?:mathrm|text)\{)? ?([chH])\}?\.(?:\\,| )?(?:\\mathrm\{)?c(?:\}?\.\}?|\}|(?=[)\]]))"
)
_PIECE = re.compile(r"\\(?:left|right)(?:\\.|.)|\\[a-zA-Z]+|\\.|.")
_PROCESS = r"\\(?:mathrm|text)\{[a-zA-Z]{2,}\}|[a-zA-Z]{3,}|[A-Z]{2}"
SHARE = rf"(?:\\left)?[(.]\\frac\{{{_D}(\\?[a-zA-Z]+)\}}\{{{_D}t\}}(?:\\right)?[)|]_\{{({_PROCESS})\}}"
"""One process's share of a rate, as in (dn/dt)_loss."""
_SHORT_RATE = r"(?:[dD]|\\mathrm\{d\})_(?:t|\{t\}) ?(\\?[a-zA-Z]+(?:_\{\w+\}|_\w)?)"
_ONE = r"(?:\\math(?:bb|bf|ds)\{[1I]\}|\\chi|1)"
_LIMIT = r"(?:[^{},]|\{\w+\})+"
_INDICATOR = r"\\,\\left(\\begin{cases}1 & %s \\\\ 0 & \\text{otherwise}\\end{cases}\\right)"
_BASE_UNIT = r"(?:kg|m|s|N|J|W|K)(?:\^\{-?\d\})?"
_COHERENT = rf"\\mathrm\{{{_BASE_UNIT}(?:(?:/|\\,|\}}/\\mathrm\{{){_BASE_UNIT})*\}}(?:\^\{{-?\d\}})?"
_STEP = r"([in](?:[+-]1)?)"
_ALONG_AN_AXIS = re.compile(
    rf"_\{{([xyz]), ?{_STEP}\}}|_\{{{_STEP}, ?([xyz])\}}"
    rf"|(?<=[vaFp])(?:_\{{{_STEP}\}}\^\{{([xyz])\}}|\^\{{([xyz])\}}_\{{{_STEP}\}})"
)
"""A component at a step, as in v_{x,i+1}."""
_ANYWHERE = {
    # What is raised on a Wiener increment labels it, and dS/S is a share of the increment.
    r"(?<!frac\{)(d\}?(?:\\,| )?[WB])(?:_(?:t|\{t\})\^(\w|\{\w\})|\^(\w|\{\w\})_(?:t|\{t\}))": r"\1_\2\3",
    r"^d ?([A-Za-z](?:_t|_\{t\}|\(t\))?)/\1(?= ?=.*d\}? ?t)": r"\\frac{d\1}{\1}",
    # A word that labels the law before it, and runs into the next.
    r"(\\q?quad) ?\\(?:mathrm|text)\{[A-Z]?[a-z]{3,}\}(?=\\frac\{d|\\d?dot)": r"\1 ",
    # A word processor's leader to a number, and its "and".
    r"(?:\\q?quad ?)?(?:\\_){3,}[\d() ]*": "",
    r"(?<=[\w})\]])(?<!\\times)(?<!\\cdot)(?:\\q?quad ?)?(?:\\[lc]?dots ?)+[ .]*(?=$|\\\\)": "",
    # An expectation that is given a formula is a name.
    r"^\\math(?:rm|bb)\{(E|Var)\}(?:\\\{|\[)(\\?[a-zA-Z]+)(?:\\\}|\])(?= ?=)": r"\\mathrm{\1}_{\2}",
    r"(?<!\\)\\&(?:\\,)?": r",\\quad ",
    r"(?<=[a-zA-Z}])(?:\\,)?(?:\\left)?\(\\%(?:\\right)?\)(?==[^%]*$)": "",
    r"\\langle ?\|([^|]+)\|(\^\{2\})?\\rangle": r"\\langle\\left|\1\\right|\2\\rangle",
    r"\\Pr(?![a-z]|\\?[{\[(]|\\left)": r"\\mathrm{Pr}",
    r"(?<=\d) ?(?:x|\\mathrm\{x\}) ?(?=10\^)": r"\\times",
    r"(?<=[MRL])\\odot": r"_{\\odot}",
    # The terms that a truncated law leaves out.
    r"\+ ?(?:\\mathcal\{O\}|O)(?:\\left)?\((?=[^()]*(?:\^|epsilon))[^()]*\)(?=[ ,.]*(?:$|\\\\))": "",
    # A unit that is 1 in SI, inside a formula, as in T/(300 K) and (9.8 m/s^2) t.
    rf"(?<=\d)\\,{_COHERENT}(?= ?[-+)]|\\right\))(?![-+ ]*\d|\)?[ ,.]*$)": "",
    r"(?<=[\d}])(?:(?:\\,)?\\mathrm\{Hz\}|\\,\\mathrm\{K\})(?=\}|\)|\\right)(?!\}?[ ,.]*$)": "",
    rf"(^|\\\\ ?|\\q?quad ?){_SHORT_RATE}(?= ?=)": r"\1\\frac{d \2}{dt}",
    r"(?:\\left)?\[([^\[\]]+,[^\[\]]+?)(?:\\right)?\](?=\^(?:T|\{(?:T|\\top|\\mathrm\{T\})\}))": r"(\1)",
    # The i of a word in a subscript is no index, so another i may still be imaginary.
    r"_\{(in|inj|int|min|inh|ini|init|kin|drive|diss|sig|lin)\}": r"_{\\mathrm{\1}}",
    r"\\mathrm\{(Re|Im)\}(?:\\,| )?(?=\\(?:rho|sigma|chi|psi|epsilon|alpha))": r"\\\1 ",
    r"(?<=[)\]])\^\{\+\}": r"_{+}",
    r"(?:\\exp|\\mathrm\{exp\})(?=\^\{[^{}]*[a-zA-Z])": r"\\mathrm{e}",
    # A remark or a unit in brackets at the end, and a function's list of parameters.
    r"\\q?quad ?\[(?:\\(?:mathrm|text)\{[^\[\]=]*)\][ ,.]*$": "",
    r"(?:\\q?quad ?)?(?<!left)\[[^\[\]=]*?\\(?:mathrm|text)\{ ?(?:dimensionless|units?\b)[^\[\]]*\][ ,.]*$": "",
    r"[;|] ?\\(?:boldsymbol|bm|mathbf|vec)\{(?:\\[a-zA-Z]+|p)\}(?=(?:\\right)?\))": "",
    # A function that is given with no argument, or with an arrow.
    r"^(\\?[a-zA-Z]+)(?:=|\\equiv ?)(\\(?:tanh|sin|cos|exp|arctan))[ ,.]*$": r"\1(z)=\2(z)",
    r"^(\\?[a-zA-Z]+) ?(?::|\\colon) ?(\\?[a-zA-Z]+?) ?\\mapsto": r"\1(\2)=",
    # A transition in place of arguments, as in P(a -> b).
    r"^(\\?[a-zA-Z]+)(?:\\left)?\([^=()]+\\(?:to|rightarrow)(?! ?[-+\d]| ?\\infty| ?\\pm)[^=()]+\)=": r"\1=",
    # The primes of a source of heat say that it is per area or per volume.
    r"(\\dot\{[qQ]\})'{2,3}": r"\1",
    # A response that is defined along the imaginary axis.
    r"^([^=]*\()(?:[ij]|\\mathrm\{[ij]\}) ?(\\omega(?:\\right)?\)(?:\\right)?(?:\||\\rvert)[^=]*=)": r"\1\2",
    # What lies within a radius.
    r"(?<=[Mm}])\((?:<|\\leq? ?)([rR])\)": r"(\1)",
    SHARE: r"\\dot{\1}_{\2}",
    rf"{_ONE}_\{{(?:\\\{{)?({_LIMIT}?(?:[<>]|\\[lg]eq?){_LIMIT}?)(?:\\\}})?\}}": _INDICATOR % r"\1",
    rf"{_ONE}_\{{[\[(]({_LIMIT}),({_LIMIT})[\])]\}}\((\w)\)": _INDICATOR % r"\1\\leq \3<\2",
}


_IN_A_LUMPED_LAW = {
    r"\\frac\{D ?([^{}]+(?:_\{[^{}]*\})?)\}\{D ?t\}": r"\\frac{d \1}{dt}",
    r"(?<!\\int)_\{(t-(?![\d/]+\})(?:[^{}]|\{[^{}]*\})+)\}": r"(\1)",
}
"""The rate along a parcel's path, and a delay in a subscript."""
_LUMPED_LAW = re.compile(r"(?!.*\\(?:nabla|partial|Delta))[^=]*(?:\\d?dot\{|[dD]\}? ?t\})[^=]*=")


def spelt_out(latex: str, lexicon: Lexicon) -> str:
    special = _IN_A_FLOW if _PRESSURE_GRADIENT.search(latex) else _IN_A_LUMPED_LAW if _LUMPED_LAW.match(latex) else {}
    for pattern, spelling in (_ANYWHERE | special).items():
        latex = re.sub(pattern, spelling, latex)
    return lexicon.marked(_for_both(_with_plain_steps(_with_conjugates(_with_indices_below(latex)))))


def plain_name(stem: str, *scripts: str) -> str:
    """From the LaTeX of a letter and its scripts."""
    parts = (re.sub(r"\\(?:mathrm|text|var)|\W", "", part) for part in (stem, *scripts))
    return "_".join(filter(None, parts))


def _for_both(latex: str) -> str:
    """A law for x_{1,2}, x_{1(2)} or x_{E/I} is two laws. In the second, x_{2,1} is x_1 and each ± is -."""
    left, _, right = latex.partition("=")
    if re.search(r"\\nabla|\\partial(?:_\{?| )[xyzr]", latex) and "_{\\pm}" in left:
        return f"{_with_signs(latex, '+-')} \\\\ {_with_signs(latex, '-+')}"
    rated = _RATE_OF_A_PAIR.search(latex)
    if not (pair := rated or _DEFINED_PAIR.match(latex)) or len(set(_RATE_OF_A_PAIR.findall(latex))) > 1:
        return latex  # Or the entries of a matrix.
    first, mark, second = pair.groups()
    own, other = (f"_{{{a}{mark}{b}{')' * (mark == '(')}}}" for a, b in ((first, second), (second, first)))
    is_usual = (first, second) == ("1", "2") or mark != ","
    if rated:
        is_a_pair = (is_usual or other in latex or "\\pm" in right) and (first, second) != ("i", "j")
    else:
        is_a_pair = "=" not in right and ("\\pm" in right or (is_usual and own in right and other not in right))
    if not is_a_pair:
        return latex
    rows = (
        _with_signs(latex.replace(own, f"_{{{a}}}").replace(other, f"_{{{b}}}"), signs)
        for a, b, signs in ((first, second, "+-"), (second, first, "-+"))
    )
    return r" \\ ".join(rows)


def _with_indices_below(latex: str) -> str:
    """In a law for the i-th unit's x^i, x^j is x_j."""
    for letter in _RATE_OF_A_UNIT.findall(latex):
        latex = re.sub(rf"(?<![a-zA-Z])({re.escape(letter)}\}}?)\^\{{\(?([ijk](?:[-+]1)?)\)?\}}", r"\1_{\2}", latex)
    return latex


def _with_signs(latex: str, signs: str) -> str:
    return latex.replace("\\pm", signs[0]).replace("\\mp", signs[1])


def _with_conjugates(latex: str) -> str:
    """X + c.c. and X + H.c. Outside brackets, nothing shows how many terms X has, so several are left unreadable."""
    while found := _CONJUGATE.search(latex):
        starts = [0]
        for piece in _PIECE.finditer(latex, 0, found.start()):
            starts += [piece.end()] * (piece[0][-1] in "([{")
            starts = starts[: max(len(starts) - (piece[0][-1] in ")]}"), 1)]
            starts[-1] = piece.end() if piece[0] == "=" else starts[-1]
        terms = latex[starts[-1] : found.start()]
        part = "2\\Re" if found[1] == "+" else "2i\\Im"
        is_clear = len(starts) > 1 or not re.search(r".[+-]", re.sub(r"\([^()]*\)|\{[^{}]*\}", "", terms))
        bracket = f"\\left({terms}\\right)"
        whole = part + bracket if found[2] == "c" else f"{terms}{found[1]}{bracket}^{{\\dagger}}"
        whole = whole if is_clear else f"{terms}{found[1]}({found[2]}.c.)"
        latex = latex[: starts[-1]] + whole + latex[found.end() :]
    return latex


def _with_plain_steps(latex: str) -> str:
    """A map's N_{1,t+1}, x^{(n+1)} or x^{t+1}, as N_1(t+1)."""
    if _ALONG_AN_AXIS.search(latex) and re.match(r" *\\?[a-zA-Z]+(?:\^\{[xyz]\})?_\{(?:[xyz],)?[in]\+1[},]", latex):
        return _ALONG_AN_AXIS.sub(
            lambda v: "_{{{}}}({})".format(*sorted(filter(None, v.groups()), reverse=True)), latex
        )
    if step := re.match(
        r" *\\?[a-zA-Z]+(?:_\{[^{},]+, ?([tnk])\+1\}|(?:_\{\w+\})?\^\{(?:\(([tnk])\+1\)|(t)\+1)\}) ?=", latex
    ):
        counter = rf"{step[step.lastindex or 0]}(?:[+-]\d)?"
        latex = re.sub(rf"_\{{([^{{}},]+), ?({counter})\}}", r"_{\1}(\2)", latex)
        return latex if step[1] else re.sub(rf"(?<!e)\^\{{\(?({counter})\)?\}}", r"(\1)", latex)
    return latex
