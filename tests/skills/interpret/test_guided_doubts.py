"""What a guided run asks about, and what the user's own lines settle."""

import math

import pytest

from mobius_lib.artifacts.options import RecipeFile
from mobius_lib.errors import UsageError
from tests.notes import interpret, interpreted, read
from tests.skills.interpret.guiding import guided


@pytest.mark.parametrize(
    ("spare", "is_idle"),
    [("g(-x^2)=1+x^2", False), ("g(-x^2)=1-x^2", True), (r"F=F_0\cos t", True)],
)
def test_a_cited_equation_is_idle_unless_it_follows_from_the_model(spare, is_idle):
    found = guided([r"\dot x=g(-x^2)", "g(z)=1-z", spare], "x(0)=0 t_end=1")
    assert [doubt.question for doubt in found.log.doubts] == ["Equation 3 isn't used by the model."] * is_idle


def test_all_of_a_models_values_and_no_others_settle_that_it_is_meant():
    source = (
        r"The first tank is governed by $$\dot h=-ah+b$$ We compare it with a second tank, which is governed by "
        r"$$\dot h=-ah+b-ch^2$$ where $c=2$."
    )
    values = {"a": "1", "b": "2", "t_start": "0", "t_end": "3"}
    described, adjusted = interpret(source, values | {"h(0)": "1"}), interpret(source, values)
    assert (described.log.equations, described.log.doubts) == (["1"], [])
    assert any(doubt.remedy.startswith("--equations") for doubt in adjusted.log.doubts)


def test_a_guessed_start_that_is_copied_back_leaves_the_labels_as_they_were():
    source = (
        r"Each stage obeys $$\dot{y}_i=a_i-y_i$$ with $a_L=1$ and $a_P=2$, and $$N=y_L+y_P$$ "
        r"Later we use $$\dot z=-y_iz$$"
    )
    recipe = "systems:\n  a:\n    equations: ['1#1', '1#2']\n  b:\n    equations: [2]\n    assume: {y_i(0): 0}\n"
    found = interpret(source, recipe=RecipeFile(name="a.mobius.yaml", text=recipe))
    assert [variable.name for variable in found.model.variables] == ["y_L", "y_P"]


def test_a_coupling_between_two_angles_is_asked_for():
    laws = [r"\dot\theta_1=k(\theta_2-\theta_1)", r"\dot\theta_2=1"]
    assert guided(laws, "theta_1(0)=0 theta_2(0)=1 t_end=1").log.missing == ["k"]


def test_a_steady_past_is_doubted_where_what_it_feeds_starts_empty():
    laws, typed = [r"\dot{c}=-c(t)", r"\dot{s}=c(t-1)-s(t)"], "c(0)=1 t_end=3 "
    assert [doubt.subject for doubt in guided(laws, typed + "s(0)=0").log.doubts] == ["c(t<0)"]
    assert not guided(laws, typed + "s(0)=1").log.doubts
    assert guided(laws, typed + "s(0)=0 c(t<0)=0").at("s", 0.9) == pytest.approx(0, abs=1e-9)


def test_the_steps_of_a_derivation_are_no_rivals_of_its_result():
    source = (
        r"The mass is governed by $$m\ddot x+b\dot x+kx=0$$ with $m=1$, $b=2$ and $k=3$, $x(0)=1$ and $\dot x(0)=0$. "
        r"Dividing through, the mass is governed by $$\ddot x=-\frac{b\dot x+kx}{m}$$"
    )
    assert not interpret(source).log.doubts


def test_a_fixed_rate_is_no_fixed_edge():
    prose = " Beyond the upper boundary, oxygen is consumed at a fixed rate."
    found = guided([r"\partial_tu=\partial_x^2u-1"], "u(x,0)=1 u(0,t)=1 x_start=0 x_end=1 t_end=1", prose)
    assert [edge.origin for edge in found.model.boundaries] == ["user", "default"]


def test_a_name_that_its_chain_works_away_is_not_asked_about():
    laws = [rf"\ddot {q}=-\frac{{{q}}}{{r^3}}=-\frac{{{q}}}{{(x^2+y^2)^{{3/2}}}}" for q in "xy"]
    found = guided(laws, "x(0)=1 y(0)=0 x'(0)=0 y'(0)=1 t_end=2")
    assert (found.at("y", 2), found.log.doubts) == (pytest.approx(math.sin(2), rel=1e-4), [])


def test_a_factor_that_noise_shares_with_the_force_is_not_its_size():
    found = guided([r"\dot x=\mu(-kx+\xi(t))"], "mu=1 k=1 x(0)=0 t_end=1", r" Here $\xi(t)$ is white noise.")
    assert found.log.missing == ["sigma"]


def test_a_bracket_in_a_label_is_only_text():
    found = interpret(r"We solve $$\dot{z}=-z$$ and not $$\dot{y}_{i}=a_{(i}-y_{i}$$", equations=["1"])
    assert [variable.name for variable in found.model.variables] == ["z"]


def test_a_number_before_a_lone_bracketed_formula_is_doubted():
    found = guided(["V=G(d)S", "d=S-1"], "S_start=0 S_end=2", " We use $G=100$.")
    assert [doubt.subject for doubt in found.log.doubts] == ["G"]


def test_a_sums_index_is_never_solved_for():
    laws = [r"u=\sum_{n=1}^{9}\frac{\sin(nx)}{k}", r"k^3+k=n", r"\cos k=n"]
    assert guided(laws, "x_start=0 x_end=1").log.outcome != "ready"


def test_a_noise_whose_strength_is_printed_twice_is_doubted():
    prose = r" The white noise $\xi(t)=\frac{dW}{dt}$ has $\langle\xi(t)\xi(0)\rangle=2D\delta(t)$."
    twice, once = (guided([rf"\dot x=-x+{size}\xi(t)"], "D=1 x(0)=0 t_end=1", prose) for size in (r"\sqrt{2D}", ""))
    assert ([doubt.subject for doubt in twice.log.doubts], once.log.doubts) == (["xi"], [])


def test_a_floor_in_words_is_quoted():
    found = guided([r"\dot x=-1"], "x(0)=1 t_end=2", " The activity $x$ is bounded from below at zero.")
    assert "bounded from below" in found.log.doubts[0].question


def test_an_equation_that_is_a_picture_is_said_to_be():
    paper, text = read(r"$$\dot x=-x$$")
    paper.warnings = ["Equation 2 on page 1 is a picture, and was not read."]
    with pytest.raises(UsageError, match="is a picture"):
        interpreted(paper, text, equations=["2"])
