"""Notations that a guided run takes as a physicist means them, against exact solutions."""

import math

import pytest

from mobius_lib.skills.interpret import choosing
from tests.notes import interpret, interpreted, read
from tests.skills.interpret.guiding import at_the_start, guided


@pytest.mark.parametrize("down", [r"-g\hat{\mathbf y}", "(0,-g)", r"-g\mathbf e_y"])
def test_a_vector_that_is_given_by_its_size_takes_that_value(down):
    law, prose = [r"\dot{\mathbf v}=\mathbf g-\mathbf v"], rf" where $\mathbf g={down}$."
    found = guided(law, "g=9 v_x(0)=1 v_y(0)=0 t_end=1", prose)
    assert found.at("v_y", 1) == pytest.approx(-9 * (1 - math.exp(-1)), rel=1e-4)
    assert guided(law, "v_x(0)=1 v_y(0)=0 t_end=1", prose).log.missing == ["g"]


def test_a_word_that_ends_in_a_digit_is_one_name_once_it_is_set():
    found = guided([r"\dot c=inCO2-c"], "inCO2=3 c(0)=0 t_end=1")
    assert found.at("c", 1) == pytest.approx(3 * (1 - math.exp(-1)), rel=1e-4)


def test_trying_a_rival_for_a_rearrangement_leaves_it_as_it_was(monkeypatch):
    monkeypatch.setattr(choosing, "SURE", 2)
    later, allot = [], choosing.allot
    monkeypatch.setattr(choosing, "allot", lambda *given: later.extend(f.system.set for f in given[3]) or allot(*given))
    interpret(
        r"The mass is governed by $$m\ddot x+b\dot x+kx=0$$ with $m=1$, $b=2$ and $k=3$, $x(0)=1$ and $\dot x(0)=0$. "
        r"With a stiffer spring, the mass is governed by $$m\ddot x+b\dot x+kx^3=0$$"
    )
    assert later == [{}]


SQUARE_WAVE = r"f(t)=\begin{cases}1&0\le t<T/2\\0&T/2\le t<T\end{cases}"


@pytest.mark.parametrize(
    ("displays", "prose"),
    [
        ([SQUARE_WAVE], " This square wave drives it."),
        ([SQUARE_WAVE], " Here $f(t+T)=f(t)$."),
        ([SQUARE_WAVE, "f(t)=f(t+nT)"], ""),
        ([r"f(t)=t/T,\quad 0\le t<T"], " It has the period $T$."),
    ],
)
def test_a_function_that_is_given_on_one_period_repeats(displays, prose):
    found = guided([r"\dot x=f(t)", *displays], "T=2 x(0)=0 t_end=8", prose)
    assert (found.at("x", 8), found.log.doubts) == (pytest.approx(4, rel=1e-4), [])


def test_a_particle_slides_down_a_potential_that_repeats():
    potential = r"U(x)=\begin{cases}x&0\le x<1\\3(2-x)&1\le x<2\end{cases}"
    found = guided([r"\dot x=4-\frac{dU}{dx}", potential], "x(0)=0 t_end=2", " $U$ is periodic.")
    assert found.at("x", 4 * (1 / 3 + 1 / 7)) == pytest.approx(8, rel=1e-3)


def test_calls_with_other_arguments_than_the_definition_lists_stay_apart():
    found = guided([r"\dot V=f(a,V)+f(b,V)", "f(V)=g(a,V)", "g(a,V)=aV"], "a=1 b=-3 V(0)=1 t_end=1")
    assert found.at("V", 1) == pytest.approx(math.exp(-2), rel=1e-4)


def test_the_time_of_a_step_is_so_many_steps():
    found = guided([r"x_{n+1}=x_n+t_n\Delta t"], "Delta_t=0.5 x(0)=0 n_end=4")
    assert found.at("x", 4) == pytest.approx(0.25 * (0 + 1 + 2 + 3))


def test_a_word_between_two_laws_is_no_factor():
    found = guided([r"\frac{dx}{dt}=-x\quad\mathrm{Prey}\frac{dy}{dt}=x"], "x(0)=1 y(0)=0 t_end=1")
    assert found.at("y", 1) == pytest.approx(1 - math.exp(-1), rel=1e-4)


def test_the_middle_of_a_chain_may_only_say_what_its_subject_is():
    found = guided([r"p(t)=\cos t", r"I=\frac{dP}{dA}=\frac{d^2E}{dAdt}=\frac{p(t)^2}{z}"], "z=2 t_start=0 t_end=3")
    assert (found.at("I", 1), found.log.doubts) == (pytest.approx(math.cos(1) ** 2 / 2, rel=1e-4), [])


def test_a_scaled_hamiltonian_has_levels():
    hamiltonian = r"\tilde H=-\frac12\frac{d^2}{d\tilde x^2}+\frac12\tilde x^2"
    assert guided([hamiltonian], "x_tilde_start=-8 x_tilde_end=8").run()["E"][:2] == pytest.approx([0.5, 1.5], rel=1e-4)


def test_a_function_in_capitals_and_the_normal_distribution_are_no_products():
    prose = r" where $PV(E)=E/2$ and $N$ is the cumulative distribution function. The grid has $N=100$."
    found = guided(["V=N(d)S-PV(E)", "d=S-1"], "E=1 S_start=0 S_end=2", prose)
    assert (found.at("V", 1), found.log.doubts) == (pytest.approx(0, abs=1e-4), [])


def test_two_places_that_the_user_sets_outweigh_the_papers_speed():
    found = guided([r"\ddot x=-g"], "g=2 x(0)=0 x(10)=0 t_start=0 t_end=10", r" It starts with $\dot x(0)=1$.")
    assert (found.at("x", 5), found.log.doubts) == (pytest.approx(25, rel=1e-4), [])


def test_cases_may_go_by_parity():
    wave = r"V(t)=\begin{cases}1&\lfloor t\rfloor\text{ is even}\\-2&\text{if }\lfloor t\rfloor\text{ odd}\end{cases}"
    assert guided([r"\dot x=V(t)", wave], "x(0)=0 t_end=3").at("x", 3) == pytest.approx(0, abs=1e-4)


def test_the_last_of_a_chain_has_its_own_law():
    laws = [r"\dot x_1=-x_1", r"\dot x_i=x_{i-1}-x_{i+1}", r"\dot x_N=5x_{N-1}"]
    found = guided(laws, "N=3 x_1(0)=1 x_2(0)=2 x_3(0)=3 t_end=1")
    assert at_the_start(found.model) == pytest.approx({"x_1": -1, "x_2": -2, "x_3": 10})


@pytest.mark.parametrize("leader", [r"\quad\ldots", r"\ldots\ldots ."])
def test_dots_that_lead_to_a_number_leave_no_terms_out(leader):
    assert guided([r"\dot x=-x" + leader], "x(0)=1 t_end=1").at("x", 1) == pytest.approx(math.exp(-1), rel=1e-4)


def test_dots_after_a_sign_still_leave_terms_out():
    assert "dots" in guided([r"\dot x=-x+x^2+\ldots"], "x(0)=1 t_end=1").log.reason


@pytest.mark.parametrize("mark", ["&", ""])
def test_cases_may_stand_between_two_braces(mark):
    cases = rf"f(x)=\begin{{Bmatrix}}1,{mark}x<1\\2,{mark}x\geq1\end{{Bmatrix}}"
    assert guided([r"\dot x=f(x)", cases], "x(0)=0 t_end=2").at("x", 2) == pytest.approx(3, rel=1e-4)


def test_an_expectation_with_a_formula_is_one_name():
    assert guided([r"\mathrm{E}\{N\}=3p"], "p_start=0 p_end=1").at("E_N", 1) == pytest.approx(3)


def test_a_primed_constant_may_be_defined():
    found = guided(["y=Dx"], "E=3 nu=0.5 x_start=0 x_end=1", r" with $D\equiv2E',E'\equiv E/(1-\nu^2)$.")
    assert found.at("y", 1) == pytest.approx(8)


def test_a_subscript_on_a_bracket_differentiates_in_depth_too():
    found = guided(["u_t=(Au_z)_z"], "A=1 z_start=0 z_end=1 u(z,0)=sin(pi*z) u(0,t)=0 u(1,t)=0 t_end=0.1")
    assert found.run()["u"][-1].max() == pytest.approx(math.exp(-0.1 * math.pi**2), rel=1e-3)


def test_a_definition_under_a_longer_name_is_taken_where_it_uses_the_idle_values():
    found = guided([r"\dot S=I_L-S"], "J=2 c=1 S(0)=1 t_end=1", r" The current is $$I_{L,\mathrm{tot}}=JS+c$$")
    assert at_the_start(found.model) == pytest.approx({"S": 2})


def test_a_threshold_and_a_reset_make_a_neuron_fire():
    found = guided([r"\dot V=1"], "V_th=1 V_reset=0.5 V(0)=0 t_end=1.3")
    assert (found.at("V", 1.25), found.log.doubts) == (pytest.approx(0.75, rel=1e-4), [])


def test_the_one_display_between_two_numbers_has_the_missing_one():
    paper, text = read(r"$$\dot x=-f(x)$$ $$f(x)=2x$$ $$y=x^2$$")
    paper.equations[1].label = None
    assert interpreted(paper, text, {"x(0)": "1"}, equations=["1", "2"]).log.equations == ["1", "eq-2"]


def test_a_definition_is_found_though_another_was_tried_through_it():
    prose = r" where $$S(1-A)=T^4$$ so that $$T=(S(1-A))^{1/4}-1$$ and the albedo is $$A=x/2$$"
    found = guided([r"\dot x=A+T"], "S=32 x(0)=1 t_end=1", prose)
    assert at_the_start(found.model) == pytest.approx({"x": 1.5})


def test_a_starred_function_is_defined_with_its_argument():
    assert guided([r"\alpha^{*}(k)=3k"], "k_start=1 k_end=2").at("alpha_star", 2) == pytest.approx(6)
