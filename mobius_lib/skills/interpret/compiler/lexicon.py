"""The names that a paper's typesetting hides, as its other formulae and the keys of `set` show them."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from mobius_lib.maths.latex.vocabulary import DIMENSIONLESS_NUMBERS, FUNCTIONS, GREEK, UNITS

_D = r"(?:d|\\partial|\\mathrm\{d\}) ?"
_DIFFERENTIATED = re.compile(
    rf"\\frac\{{{_D}(?:\\, ?)?([A-Z][A-Za-z]+|[a-z][A-Z]{{2,}})(?:_\{{[^{{}}]*\}})?(?:\(t\))?\}}\{{{_D}t\}}"
)
_SLOPED = re.compile(r"\\frac\{\\partial ?([A-Z][a-z]*[aeiou][a-z]+)(?<=[a-z]{3})\}\{\\partial ?[xyzr]\}")
"""The Flux of its slope."""
_NAMED_IN_LETTERS = re.compile(
    r"(?![RLC]+\b|[A-D]+\b|G?M)([A-Z]{3,}|[A-Z][a-z]*[aeiou][a-z]{3,})(?:_\{[^{}]*\})?(?:\(\\?\w+\))? ?=(?! ?0$)"
)
"""SNR = ..., or Yield = ..."""
_FUNCTION_IN_CAPITALS = re.compile(r"(?![RLCGMAE])([A-Z]{2})\((?![txr]\))\\?\w+\) ?=")
"""PV(E) = ..., but not the law RI(t) = ..."""
_NO_WORD = re.compile(r"d[A-Za-z]|hbar|var[a-z]+|sinc|pi")
_SCRIPT = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_KEPT = rf"\\(?:mathrm|text|operatorname|begin|end|mathbf|vec)\{{[^{{}}]*\}}|\\[a-zA-Z]+|_{_SCRIPT}|\[\w+\]"
_UPRIGHT = re.compile(rf"_{_SCRIPT}|\\mathrm\{{([A-Za-z]+)\}}")
_UPRIGHT_SUBJECT = re.compile(r"(?:^|\\\\ )(?:\\frac\{\\mathrm\{d([a-zA-Z])\}\}\{[^=]*|\\mathrm\{([a-zA-Z])\})=")
_LETTER = rf"\\(?:{'|'.join(sorted(GREEK - {'pi'}))})|[a-zA-Z]"
_NUMBERED = re.compile(rf"({_LETTER})(\d)(?![\d.,]?\d)|{_KEPT}")
_TOTAL = re.compile(
    rf"\\sum ?((?:\\(?:vec|mathbf)\{{)?\\?[a-zA-Z]+\}}?)(?:_\{{(?![ijkn]\}})((?:[^{{}}]|{_SCRIPT})*)\}})?"
)
_BRACKETED = r"(?:\\left)?\[((?:[A-Za-z0-9{}_^+:-]|\\(?:mathrm|text|cdot ?))+?)(?:\\right)?\]"
_RATE_OF_A_SPECIES = re.compile(rf"\\frac\{{{_D}{_BRACKETED}")
_CHARGE = re.compile(r"\^\{?(\d?)([-+]+)\}?")
MIN_UPRIGHT = 2


@dataclass(frozen=True)
class Lexicon:
    words: frozenset[str] = frozenset()
    """Names of several letters, which italics would make products."""
    letters: frozenset[str] = frozenset()
    """Those that stand alone, in a paper whose variables are upright. There a run of them is a product."""
    scripted: frozenset[tuple[str, str]] = frozenset()
    """A letter and a subscript that is typed on the line, as in v0."""
    vectors: frozenset[str] = frozenset()
    """Letters that are set by components. In a law for one of them, all are vectors, bold or not."""
    totals: frozenset[str] = frozenset()
    """Sums with no limits that stand alone on a side, and so are names."""
    species: frozenset[str] = frozenset()
    """Names in square brackets. A value for [SI] makes no name of the product SI."""
    compounds: frozenset[tuple[str, str]] = frozenset()
    """What square brackets hold, and its name, where the grammar would take it for a product or for another ion."""

    def with_keys(self, keys: Collection[str]) -> "Lexicon":
        return replace(self, words=self.words | _words_among(keys) - {a + b for a, b in self.scripted} - self.species)

    def with_compounds(self, latexes: Collection[str]) -> "Lexicon":
        return replace(self, compounds=frozenset((dict(self.compounds) | dict(_compounds(latexes))).items()))

    def marked(self, latex: str) -> str:
        """With each such name set as the grammar expects it."""
        if names := dict(self.compounds):
            latex = re.sub(_BRACKETED, lambda found: names.get(found[1], found[0]), latex)
        for name in sorted(self.words & GREEK):
            latex = _outside_scripts(f"(?<![a-zA-Z])({name})(?![a-z])", rf"\\{name} ", latex)
        if self.letters:
            latex = _UPRIGHT.sub(self._in_italics, latex)
        if self.totals:
            latex = _TOTAL.sub(lambda sum_: _as_a_name(sum_) if sum_[0] in self.totals else sum_[0], latex)
        for stem, script in sorted(self.scripted, key=lambda pair: (-len(pair[1]), pair)):
            letter = re.escape(_in_latex(stem))
            typed = rf"({letter} ?{script}(?![\d.]?\d|_))"
            latex = _outside_scripts(typed, rf"{letter}_{{{script}}}", latex)
        if words := self.words - GREEK:
            longest_first = sorted(words, key=lambda word: (-len(word), word))
            latex = _outside_scripts(f"({'|'.join(map(re.escape, longest_first))})", r"\\mathrm{\1}", latex)
            latex = re.sub(r"(\\mathrm\{[A-Za-z]{3,})(\d+)\}(?!_)", r"\1}_{\2}", latex)
        own = f"[{''.join(sorted(self.vectors))}]"
        if self.vectors and re.search(rf"(?:\\d?dot\{{|{_D}(?:\^\{{2\}})?){own}\}}(?!_)", latex):
            latex = _outside_scripts(f"({own})(?!_)", r"\\mathbf{\1}", re.sub(rf"\\mathrm\{{({own})\}}", r" \1", latex))
        return latex

    def _in_italics(self, found: re.Match[str]) -> str:
        run = found[1]
        is_a_word = run in self.words or run in FUNCTIONS or (run in UNITS and len(run) > 1)
        return f" {run}" if run and not is_a_word and len(run) <= 3 and set(run) <= self.letters else found[0]


def lexicon_of(latexes: Collection[str], keys: Collection[str]) -> Lexicon:
    names, whole = {re.split(r"[('\s]", key)[0] for key in keys}, " ".join(latexes)
    letters: set[str] = set()
    if len({"".join(found) for latex in latexes for found in _UPRIGHT_SUBJECT.findall(latex)}) >= MIN_UPRIGHT:
        alone = re.findall(r"(?<![a-zA-Z\\])[a-zA-Z](?![a-zA-Z])", whole)
        letters = {*alone, *(name for name in names if len(name) == 1), "d", "t"}
    stems = {name[0] for name in names if name[1:] == "_x" and f"{name[0]}_y" in names}
    return Lexicon(
        frozenset(_words_shown_by(latexes) | _typed_in_letters(whole, names)),
        frozenset(letters),
        frozenset(_scripted(whole, names)),
        frozenset(stems),
        frozenset(t[0] for latex in latexes for t in _TOTAL.finditer(latex) if _is_a_side(t)),
        frozenset(re.findall(r"\[([A-Z]{2,})\]", whole)),
        frozenset(_compounds(latexes)),
    ).with_keys(keys)


def _compounds(latexes: Collection[str]) -> Iterator[tuple[str, str]]:
    """[p53] and [IL-6], if they have rates; [Fe^{2+}] beside [Fe^{3+}]; and [O^+] in one formula with [O]."""
    whole, together = " ".join(latexes), [set(re.findall(_BRACKETED, latex)) for latex in latexes]
    rated = set(_RATE_OF_A_SPECIES.findall(whole))
    held = {content: _formula_and_charge(content) for content in re.findall(_BRACKETED, whole)}
    for content, (formula, charge) in held.items():
        others = (other for other, (own, sign) in held.items() if own == formula and sign != charge)
        apart = [rated, *together] if charge in ("plus", "minus") else [rated]  # Authors drift between Ca and Ca^{2+}.
        has_a_twin = bool(charge) and any(held[o][1] or any({content, o} <= both for both in apart) for o in others)
        is_hidden = formula[:1].islower() or re.search(r"[-:]|\\cdot", _CHARGE.sub("", content))
        is_plain = re.fullmatch(r"[A-Za-z]\w+", formula) and not re.fullmatch(r"[a-z]_\{\w+\}", content)
        if (has_a_twin and formula.isalnum()) or (is_plain and is_hidden and content in rated):
            name = formula + charge * has_a_twin
            yield content, "[" + re.sub("[A-Za-z]+", r"\\mathrm{\g<0>}", name) + "]"


def _formula_and_charge(content: str) -> tuple[str, str]:
    formula = re.sub(r"\\[a-z]+ ?|[-:{}_]", "", _CHARGE.sub("", content))
    if not (charge := _CHARGE.search(content)):
        return formula, ""
    count = charge[1] or str(len(charge[2]))
    return formula, count.strip("1") + ("minus" if "-" in charge[2] else "plus" * (count == "1"))


def _typed_in_letters(whole: str, names: Collection[str]) -> set[str]:
    """Greek names that are set, and that the paper spells out as code does."""
    return {name for name in GREEK.intersection(names) if name in whole and f"\\{name}" not in whole}


def _outside_scripts(pattern: str, template: str, latex: str) -> str:
    """Nor in commands or upright text. The pattern has one group."""
    return re.sub(f"{pattern}|{_KEPT}", lambda found: found.expand(template) if found[1] else found[0], latex)


def _in_latex(stem: str) -> str:
    return f"\\{stem}" if stem in GREEK else stem


def _is_a_side(found: re.Match[str]) -> bool:
    return found.string[: found.start()][-1:] in ("", " ") and found.string[found.end() :].lstrip()[:1] == "="


def _as_a_name(total: re.Match[str]) -> str:
    return f"{total[1]}_{{{total[2] + ',' if total[2] else ''}\\mathrm{{sum}}}}"


def _scripted(whole: str, names: Collection[str]) -> set[tuple[str, str]]:
    """Nobody multiplies by a 0 or a 1 that follows a letter. For other scripts a set name must show it."""
    numbered = {(stem.lstrip("\\"), digit) for stem, digit in _NUMBERED.findall(whole) if stem}
    numbered = {pair for pair in numbered if f"[{''.join(pair)}]" not in whole}
    counted = {stem for stem, digit in numbered if digit in "01"} - {"e", "E", "i"}
    typed = {(found[1], found[2]) for name in names if (found := re.fullmatch(r"([a-zA-Z]+)_(\d|[xyz])", name))}
    unprinted = {(stem, script) for stem, script in typed if not re.search(rf"{stem}\}}*_", whole)}
    return {pair for pair in numbered if pair[0] in counted} | {
        (stem, script) for stem, script in unprinted if f"{stem}{script}" in whole and script not in names
    }


def _words_among(names: Collection[str]) -> frozenset[str]:
    """Such as SNR, Ca or pH, among names as `--set` takes them."""
    stems = {re.split(r"[_('\s]", name)[0] for name in names}
    return frozenset(
        stem
        for stem in stems
        if re.fullmatch("[A-Za-z]{2,}|[A-Za-z]{3,}[0-9]+", stem)
        and stem.rstrip("0123456789") not in GREEK
        and not _NO_WORD.fullmatch(stem)
    )


def _words_shown_by(latexes: Collection[str]) -> set[str]:
    """The ATP of dATP/dt, and a Pr that stands alone. Two capitals may be a product, as in dPV/dt."""
    rated = {word for latex in latexes for word in _DIFFERENTIATED.findall(latex)}
    alone = {*DIMENSIONLESS_NUMBERS.intersection(latex.strip(" ,.") for latex in latexes)} - {"Re"}
    alone |= {word for latex in latexes for word in _SLOPED.findall(latex)}
    alone |= {found[1] for found in map(_NAMED_IN_LETTERS.match, latexes) if found}
    defined = filter(None, map(_FUNCTION_IN_CAPITALS.match, latexes))
    alone |= {found[1] for found in defined if sum(f"{found[1]}(" in latex for latex in latexes) > 1}
    for latex in latexes:
        # Who writes each product with a dot, and names unknowns by words, leaves no dot out.
        words = [*_DIFFERENTIATED.findall(latex), *_SLOPED.findall(latex)]
        if "\\cdot" in latex and any(len(word) > 2 for word in words):
            runs = re.findall(rf"\\frac\{{{_D}[^{{}}]*\}}\{{{_D}\w\}}|{_KEPT}|([a-zA-Z]{{2,}})", latex)
            alone |= {run for run in runs if run and run not in FUNCTIONS}
    return alone | {word for word in rated if len(word) > 2 or (word[1].islower() and word[1] not in "uvxyz")}
