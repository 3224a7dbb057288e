"""The values that a picture's legends, titles and notes give to the paper's symbols."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, takewhile

import numpy as np

from mobius_lib.artifacts.plots import Panel

from .blots import find_blots
from .digits import read_number
from .symbols import CORES, Letter, Spellings, letters_of, spelt
from .words import Word, find_words

_MOST_SIGNS = 80
_LEAST_WIDTH = 7
_REACH = 9
"""Of a name or a value from its sign. It and the gaps are in digits' heights."""
_MOST_LETTERS = 600
_FAINT = 60
_SPACE = 0.42
_UNITS = "rad deg ° s ms min h m cm mm km nm μm m/s rad/s kg g K Hz kHz MHz V mV A mA nA T mT N eV keV MeV"
_UNIT_SPELLINGS = {unit: unit for unit in _UNITS.split()}


@dataclass(frozen=True)
class _Setting:
    name: str
    value: str
    place: tuple[float, float]
    """Of its sign, in the picture's pixels."""
    size: float


def read_legends(darkness: np.ndarray, marks: np.ndarray, panels: Sequence[Panel], names: Spellings) -> list[str]:
    """The values of each curve: those of its own line, and those that its panel gives only once."""
    by_panel: dict[int, list[_Setting]] = defaultdict(list)
    for sign in list(_equals_signs(darkness, marks))[:_MOST_SIGNS]:
        if setting := _setting_at(darkness, sign, names):
            x, y = np.divide(setting.place, darkness.shape[::-1])
            gaps = [_gap(x, y, panel) for panel in panels]
            by_panel[int(np.argmin(gaps)) if gaps else 0].append(setting)
    found = [(setting.name, setting.value) for settings in by_panel.values() for setting in settings]
    if {value for _, value in found} <= {"0"}:  # Two dashes and a round marker look like that.
        return _bare_numbers(darkness, marks, panels)
    entries = []
    for _, settings in sorted(by_panel.items()):
        counts = Counter(name for name, _ in {(setting.name, setting.value) for setting in settings})
        shared = {setting.name: setting.value for setting in settings if counts[setting.name] == 1}
        for line in _lines([setting for setting in settings if setting.name not in shared]) or [{}]:
            entries.append(", ".join(f"${name}$ = {value}" for name, value in (shared | line).items()))
    return list(dict.fromkeys(entries + _bare_numbers(darkness, marks, panels)))


def _bare_numbers(darkness: np.ndarray, marks: np.ndarray, panels: Sequence[Panel]) -> list[str]:
    """Those of a legend that names no symbol: a stack of them inside a panel, each after a sample of its curve."""
    middles = (marks[:, :2] + marks[:, 2:]) / 2 / darkness.shape[::-1]
    is_inside = np.zeros(len(marks), bool)
    for panel in panels:
        is_inside |= ((middles > panel.frame[:2]) & (middles < panel.frame[2:])).all(axis=1)
    width, height = (marks[:, 2:] - marks[:, :2]).T
    words = find_words(marks[is_inside & (width < 2.6 * height)][:_MOST_LETTERS])
    words = sorted((word for word in words if _follows_a_sample(darkness, word)), key=lambda word: word.top)
    stacks: list[list[Word]] = []
    for word in words:
        for stack in stacks:
            if abs(word.left - stack[0].left) < 0.5 * word.height and 1 < (word.top - stack[-1].top) / word.height < 3:
                stack.append(word)
                break
        else:
            stacks.append([word])
    entries: list[str] = []
    for stack in (stack for stack in stacks if len(stack) > 1):
        read = list(takewhile(bool, (_number_at(darkness, word) for word in stack)))
        entries += read * (len(set(read)) == len(stack))
    return entries


def _follows_a_sample(darkness: np.ndarray, word: Word) -> bool:
    """A stroke that ends before it, as a rule doesn't, and that is single, as an equals sign isn't."""
    size, first = word.height, word.left - 3 * word.height
    if first < 0:
        return False
    is_inked = darkness[word.top : word.top + size, first : word.left - size // 4] > _FAINT
    rows = is_inked.mean(axis=1) > 0.25
    is_single = (np.diff(rows, prepend=False) & rows).sum() == 1 and rows[size // 4 : -size // 5].any()
    return bool(is_single and not rows.all() and not is_inked[rows, -1].all())


def _number_at(darkness: np.ndarray, word: Word) -> str:
    size = word.height
    first_row = max(word.top - size, 0)
    window = darkness[first_row : word.top + 2 * size, word.left - 2 : word.left + _REACH * size]
    values = (_value(line, size) for line in _lettering(window, word.top + size // 2 - first_row, size))
    return next((value[0] for value in values if value), "")


def _gap(x: float, y: float, panel: Panel) -> float:
    """A title stands above its panel, so a place below one is further from it."""
    left, top, right, bottom = panel.frame
    return max(left - x, x - right, 0) + max(top - y, 2 * (y - bottom), 0)


def _lines(settings: list[_Setting]) -> list[dict[str, str]]:
    lines: list[list[_Setting]] = []
    for setting in sorted(settings, key=lambda setting: setting.place):
        for line in lines:
            across, down = np.subtract(setting.place, line[-1].place) / setting.size
            if abs(down) < 0.5 and across < 2 * _REACH and all(other.name != setting.name for other in line):
                line.append(setting)
                break
        else:
            lines.append([setting])
    lines.sort(key=lambda line: line[0].place[::-1])
    return [{setting.name: setting.value for setting in line} for line in lines]


def _equals_signs(darkness: np.ndarray, marks: np.ndarray) -> Iterator[np.ndarray]:
    """The box of each pair of bars, which a blur may have joined."""
    width, height = (marks[:, 2:] - marks[:, :2]).T
    bars = marks[(width >= _LEAST_WIDTH) & (width > 2.6 * height)]
    for bar in bars:
        size, below = bar[2] - bar[0], bars[:, 1] - bar[3]
        is_level = (abs(bars[:, ::2] - bar[::2]) < 0.15 * size + 1).all(axis=1)
        yield from (np.r_[bar[:3], other[3]] for other in bars[is_level & (below > 0) & (below < 0.45 * size)][:1])
    for left, top, right, bottom in marks[(height > 4) & (width > 1.2 * height) & (width < 3.5 * height)]:
        rows = darkness[top:bottom, left:right].mean(axis=1)
        half = len(rows) // 2
        if rows[half - 1 : half + 1].min() < 0.85 * min(rows[:half].max(), rows[half:].max()):
            yield np.array([left, top, right, bottom])


def _setting_at(darkness: np.ndarray, sign: np.ndarray, names: Spellings) -> _Setting | None:
    left, top, right, bottom = sign.tolist()
    size, middle = 1.15 * (right - left), (top + bottom) // 2
    first_row, first_column = max(middle - round(1.5 * size), 0), max(left - round(_REACH * size), 0)
    window = darkness[first_row : middle + round(1.6 * size), first_column : right + round(_REACH * size)]
    name, read = None, None
    for line in _lettering(window, middle - first_row, size):
        read = read or _value(line[:, right - first_column + 1 :], size)
        name = name or (read and _name(line[:, : max(left - first_column - 1, 0)], read[1], names))
        if name and read:
            return _Setting(name, read[0], ((left + right) / 2, middle), read[1])
    return None


def _lettering(window: np.ndarray, middle: int, size: float) -> Iterator[np.ndarray]:
    """The sign's own line, without rules, curves and other lines: first with its faint strokes, and then without."""
    if np.count_nonzero(window) >= window.size // 2:
        window = window - np.minimum(window, int(np.median(window)))
    for share in CORES:
        ink = window > int(share * window[middle - round(size / 3) : middle + 2].max(initial=0))
        labels, boxes = find_blots(ink, by_corners=False)
        left, top, right, bottom = boxes.T
        height, width = bottom - top, right - left
        is_kept = (height < 1.7 * size) & (width < np.minimum(3.5 * size, 1.2 * size + 2 * height))
        is_kept &= (top > 0) & (top < middle + 0.75 * size) & (bottom > middle - 0.7 * size) & (bottom < len(window))
        yield window * np.concatenate([[False], is_kept]).take(labels)


def _value(line: np.ndarray, size: float) -> tuple[str, float] | None:
    """With its digits' height. None where the number runs on into something that isn't a unit, as in 2π."""
    if not line[:, : int(size) + 1].any():
        return None
    letters = _word(letters_of(line), 1.1 * size)
    first = next((letter for letter in letters[:2] if letter.height > 0.6 * size), None)
    if first is None or letters[0].left > size:
        return None
    value, rest = _number(line, letters, first)
    if value is not None and rest[1:] and _is_a_stroke(rest[0]):
        divisor, rest = _number(line, rest[1:], first)
        value = value / divisor if divisor else None
    if value is None:
        return None
    text, size = f"{value:.10g}", first.height
    unit = _word(list(takewhile(lambda letter: not _is_a_comma(letter, first), rest)), _SPACE * size)
    if rest[1:] and not unit and rest[1].left - rest[0].right < 0.3 * size and rest[1].is_among("123456789"):
        return None  # A decimal comma, or a list.
    if not unit or unit[0].is_among(")]"):
        return text, size
    if named := spelt(unit, _UNIT_SPELLINGS):
        return f"{text} {named}", size
    is_apart = unit[0].left - letters[-len(rest) - 1].right > _SPACE * size
    return (text, size) if is_apart and not unit[0].is_among("/π+") and not unit[0].is_flat else None


def _number(line: np.ndarray, letters: list[Letter], digit: Letter) -> tuple[float | None, list[Letter]]:
    """The one that the letters open with, and the letters after it."""

    def is_numeric(letter: Letter) -> bool:
        is_low = letter.top > digit.bottom - 0.35 * digit.height
        is_a_sign = is_low or letter.is_flat or letter.is_among("0123456789ex+")
        return is_a_sign and not _is_a_comma(letter, digit) and not _is_a_stroke(letter)

    own = list(takewhile(is_numeric, _word(letters, 0.62 * digit.height)))
    if not own:
        return None, letters
    top, bottom = min(letter.top for letter in own), max(letter.bottom for letter in own)
    read = read_number(line[top:bottom, own[0].left : own[-1].right], digit.height)
    return read.value if read else None, letters[len(own) :]


def _is_a_comma(letter: Letter, digit: Letter) -> bool:
    return letter.top > digit.bottom - 0.35 * digit.height and letter.bottom > digit.bottom + 0.08 * digit.height


def _is_a_stroke(letter: Letter) -> bool:
    return letter.likeness("/") > max(letter.likeness("1"), letter.likeness("7"))


def _word(letters: list[Letter], gap: float) -> list[Letter]:
    breaks = (at for at in range(1, len(letters)) if letters[at].left - letters[at - 1].right > gap)
    return letters[: next(breaks, None)]


def _name(line: np.ndarray, size: float, names: Spellings) -> str | None:
    """The last word, after any comma or bracket that opens it."""
    letters = letters_of(line, size)
    if not letters or line.shape[1] - letters[-1].right > size:
        return None
    breaks = [
        at
        for at, (last, letter) in enumerate(pairwise(letters), 1)
        if letter.left - last.right > _SPACE * size or (last.height < 0.45 * size and last.width < 0.27 * size)
    ]
    word = letters[max(breaks, default=0) :]
    if breaks and _is_a_stroke(letters[breaks[-1] - 1]):
        return None
    for at in (at for at in range(1, len(word) - 1) if _is_a_stroke(word[at]) and word[at].is_among("/")):
        if (above := spelt(word[:at], names)) and (below := spelt(word[at + 1 :], names)):
            return f"{above}/{below}"
    opened = [word[at + 1 :] for at in range(len(word) - 1) if word[at].is_among("([") and not word[-1].is_among(")")]
    return next(filter(None, (spelt(part, names) for part in (word, *opened))), None)
