"""A user names the equations and gives every value, in their own spelling. Each case is checked at its start."""

import cmath
import math

import pytest
import sympy

from mobius_lib.artifacts.options import RecipeFile
from mobius_lib.errors import UsageError
from mobius_lib.maths import forms, plain
from mobius_lib.skills.interpret import choosing
from tests.notes import interpret, interpreted, read


def guided(displays, typed, prose=""):
    values = dict(item.split("=", 1) for item in typed.split())
    source = " ".join(f"$${latex}$$" for latex in displays) + prose
    return interpret(source, values, equations=[str(k + 1) for k in range(len(displays))])


def at_the_start(model):
    """Each law's right side, under its variable's name."""
    axis = sympy.Symbol(model.axes[0].name)
    point = {sympy.Symbol(name): sympy.Float(value) for name, value in model.values().items()}
    point[axis] = plain.from_text(model.axes[0].start)
    for start in model.starts:
        state = forms.derivative(sympy.Symbol(start.variable), *[axis] * start.order)
        point[state] = plain.from_text(start.value).xreplace(point)

    def value(text):
        now = plain.from_text(text).replace(forms.call, lambda state, *_: state)
        return now.xreplace(point).xreplace(point)

    for definition in model.definitions:
        point[sympy.Symbol(definition.name)] = value(definition.expression)
    return {v.name: complex(value(law.rhs)) for v, law in zip(model.variables, model.laws, strict=True)}


CASES = {
    "coordinates for a position's components": (
        [r"\ddot{\mathbf{r}}=-\frac{\mu}{r^{3}}\mathbf{r}"],
        "mu=125 x(0)=3 y(0)=4 v_x(0)=0 v_y(0)=1",
        {"x": -3, "y": -4},
    ),
    "a position that only its velocity moves": (
        [r"\frac{d\mathbf{v}}{dt}=-k\mathbf{r}"],
        "k=2 x(0)=3 y(0)=4 v_x(0)=5 v_y(0)=6",
        {"v_x": -6, "v_y": -8, "x": 5, "y": 6},
    ),
    "a charge and its current": ([r"L\dot{I}+RI+Q/C=0"], "L=1 R=2 C=0.5 I(0)=3 Q(0)=5", {"I": -16, "Q": 3}),
    "near spellings": ([r"\dot{x}=-k_{a}x+g_{\infty}"], "ka=2 g_inf=7 x(0)=3", {"x": 1}),
    "a term that is switched off": ([r"\dot{x}=-x+A\cos(\omega t+\delta)"], "A=0 x(0)=3", {"x": -3}),
    "unit vectors with no hats": (
        [r"\frac{d\mathbf{M}}{dt}=-\frac{M_{x}\mathbf{i}+M_{y}\mathbf{j}}{T}-M_{z}\mathbf{k}"],
        "T=2 M_x(0)=2 M_y(0)=4 M_z(0)=5",
        {"M_x": -1, "M_y": -2, "M_z": -5},
    ),
    "Hamilton's equations in general": (
        [
            r"H=\frac{1}{2}(p_{x}^{2}+p_{y}^{2})+x^{2}y",
            r"\dot{q}_{i}=\frac{\partial H}{\partial p_{i}},\quad\dot{p}_{i}=-\frac{\partial H}{\partial q_{i}}",
        ],
        "x(0)=2 y(0)=3 p_x(0)=5 p_y(0)=7",
        {"x": 5, "y": 7, "p_x": -12, "p_y": -4},
    ),
    "a ladder of probabilities": (
        [r"\frac{dP_{n}}{dt}=\lambda P_{n-1}-\lambda P_{n}"],
        "lambda=3 N=2 P_0(0)=1",
        {"P_0": -3, "P_1": 3, "P_2": 0},
    ),
    "units with raised indices and delays": (
        [r"\dot{u}^{i}=\sum_{j=1}^{N}K_{ij}u^{j}(t-\tau)"],
        "N=2 K=3 tau=1 u_1(0)=1 u_2(0)=4",
        {"u_1": 15, "u_2": 15},
    ),
    "a rod that holds a bob": (
        [r"\dot{x}=u,\quad\dot{y}=v", r"\dot{u}=-\lambda x,\quad\dot{v}=-\lambda y-g", "x^{2}+y^{2}=1"],
        "g=10 x(0)=1 y(0)=0 u(0)=0 v(0)=2",
        {"x": 0, "y": 2, "u": -4, "v": -10},
    ),
    "a scale factor grows": ([r"\left(\frac{\dot{a}}{a}\right)^{2}=H_{0}^{2}a"], "H_0=3 a(0)=4", {"a": 24}),
    "a mismatch of phase": (
        [r"\frac{dA}{dz}=iAe^{i\Delta kz}"],
        "Delta_k=0.5 A(0)=1 z_start=2 z_end=3",
        {"A": 1j * cmath.exp(1j)},
    ),
    "the means of operators and their adjoints": (
        [
            r"\frac{d\langle a\rangle}{dt}=-i\langle\sigma^{-}\rangle",
            r"\frac{d\langle\sigma^{-}\rangle}{dt}=i\langle a^{\dagger}\rangle+\langle\sigma^{+}\rangle",
        ],
        "a(0)=2*i sigma_minus(0)=3*i",
        {"a": 3, "sigma_minus": 2 - 3j},
    ),
    "an adjoint that starts real": (
        [r"\frac{d\langle a\rangle}{dt}=i\langle a^{\dagger}\rangle"],
        "a(0)=sqrt(-4)",
        {"a": 2},
    ),
    "numbered rows of one equation": (["\\dot{x}=a(x", "+b)", "-cx^{2}"], "a=2 b=3 c=5 x(0)=1", {"x": 3}),
    "subscripts typed on the line": ([r"\dot{x}=f0-\omega0^{2}x"], "f_0=7 omega0=2 x(0)=1", {"x": 3}),
    "components typed on the line": (
        [r"\frac{dVx}{dt}=kVy\quad\&\quad\frac{dVy}{dt}=-Vx\_\_\_\_\_1"],
        "k=2 V_x(0)=3 V_y(0)=5",
        {"V_x": 10, "V_y": -3},
    ),
    "upright products": (
        [r"\mathrm{F}=-\mathrm{kx}", r"\frac{\mathrm{dx}}{\mathrm{dt}}=\frac{\mathrm{F}}{\mathrm{bc}}"],
        "k=12 b=2 c=3 x(0)=1",
        {"x": -2},
    ),
    "vectors that are not bold": (
        [r"\frac{dv}{dt}=q(v\times B)"],
        "q=2 B_x=0 B_y=0 B_z=3 v_x(0)=1 v_y(0)=5 v_z(0)=0",
        {"v_x": 30, "v_y": -6, "v_z": 0},
    ),
    "a sum of forces": ([r"\sum F=m\frac{dv}{dt}", r"\sum F=mg-cv"], "m=2 g=10 c=1 v(0)=4", {"v": 8}),
    "an equation of state with an argument": (
        [r"\frac{dp(r)}{dr}=-g\rho(r)", r"p(\rho)=K\rho^{2}"],
        "g=5 K=2 p(0)=18 r_end=1",
        {"p": -15},
    ),
    "an equation of state at the end of a chain": (
        [r"\frac{dp}{dr}=-g\rho", r"p=\frac{h}{m}\rho^{2}=K\rho^{2}"],
        "g=5 K=2 p(0)=18 r_end=1",
        {"p": -15},
    ),
    "a start by speed and angle": (
        [r"\dot{\vec{v}}=-k\vec{v},\quad\vec{v}(0)=\vec{v}_{0}=v_{0}(\cos\theta_{0},\sin\theta_{0})"],
        "k=2 v_0=3 theta_0=0",
        {"v_x": -6, "v_y": 0},
    ),
    "a logarithmic slope": ([r"\frac{d\ln M}{d\ln r}=3"], "M(0)=4 r_start=2 r_end=3", {"M": 6}),
    "a start that the others imply": (
        [r"\dot{S}=-SI", r"\dot{I}=SI-I", "S+I+R=6"],
        "S(0)=3 I(0)=2 R(0)=1",
        {"S": -6, "I": 4},
    ),
    "Euler's steps, to a time": (
        [r"v_{x,i+1}=v_{x,i}-kx_{i}\Delta t", r"x_{i+1}=x_{i}+v_{x,i+1}\Delta t", r"t_{i+1}=t_{i}+\Delta t"],
        "k=2 x(0)=3 v_x(0)=5 t_end=1",
        {"v_x": -6, "x": 5},
    ),
    "a step of time in the argument": ([r"N(t+\Delta t)=N(t)-kN(t)\Delta t"], "k=2 N(0)=3 t_end=1", {"N": -6}),
    "a primed constant": ([r"\frac{dx}{dt}=kx-k'x^{2}"], "k=5 k'=2 x(0)=1", {"x": 3}),
    "a cited start": ([r"\dot{x}=-x", "x(0)=x_{0}"], "x_0=3", {"x": -3}),
    "a direction is no coordinate": (
        [r"m\vec{a}=-mg\hat{y}-c\vec{v}"],
        "m=2 g=10 c=4 x(0)=0 y(0)=0 v_x(0)=1 v_y(0)=3",
        {"x": -2, "y": -16},
    ),
    "a count is no population": (
        [r"\dot{N}_{i}=-\sum_{j=1}^{N}N_{j}"],
        "N=2 N_1(0)=3 N_2(0)=4",
        {"N_1": -7, "N_2": -7},
    ),
    "two kinds of unit": (
        [r"\dot{N}_{i}=N_{i}R_{1}", r"\dot{R}_{j}=-\sum_{i=1}^{2}c_{ji}N_{i}"],
        "c_11=1 c_12=2 c_21=3 c_22=4 N_1(0)=5 N_2(0)=6 R_1(0)=2 R_2(0)=1",
        {"N_1": 10, "N_2": 12, "R_1": -17, "R_2": -39},
    ),
    "a complex start by its parts": ([r"\dot{z}=iz", "z=x+iy"], "x(0)=2 y(0)=3", {"z": -3 + 2j}),
    "numbered amplitudes of a spin": (
        [r"i\frac{d}{dt}|\psi\rangle=H|\psi\rangle", r"H=a\sigma_{z}+b\sigma_{x}"],
        "a=2 b=3 psi_1(0)=1 psi_2(0)=0",
        {"psi_1": -2j, "psi_2": -3j},
    ),
    "a first speed as a constant": ([r"\ddot{x}=-x-\dot{x}"], "x_0=3 v_0=4", {"x": -7}),
    "a name in capitals": ([r"SNR=\frac{P}{\sqrt{P+B}}"], "B=2 P_start=2 P_end=5", {"SNR": 1}),
    "a transition for arguments": ([r"P(a\to b)=\sin^{2}(kL)"], "k=2 L_start=1 L_end=2", {"P": math.sin(2) ** 2}),
    "a cross-section per angle": (
        [r"\frac{d\sigma}{d\Omega}=a\cos\theta"],
        "a=2 theta_start=0 theta_end=3",
        {"dsigma_dOmega": 2},
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_the_laws_are_right_and_nothing_is_in_doubt(name):
    displays, typed, expected = CASES[name]
    result = guided(displays, typed)
    assert (result.log.outcome, result.log.doubts) == ("ready", [])
    assert at_the_start(result.model) == pytest.approx(expected)


def test_a_given_step_is_counted_up_to_the_time():
    arrays = guided([r"N(t+\Delta t)=N(t)-N(t)\Delta t"], "Delta_t=0.1 N(0)=1 t_end=2").run()
    assert arrays["N"] == pytest.approx([0.9**n for n in range(21)])


def test_a_start_that_contradicts_the_others_is_a_doubt():
    result = guided([r"\dot{S}=-SI", r"\dot{I}=SI-I", "S+I+R=6"], "S(0)=3 I(0)=2 R(0)=4")
    assert [doubt.subject for doubt in result.log.doubts] == ["R(0)"]


def test_an_anomaly_is_solved_for_on_the_way_to_a_radius():
    result = guided([r"M=E-e\sin E", r"r=1-e\cos E", "M=nt"], "e=0.5 n=1 t_end=4")
    assert result.at("r", math.pi / 2 - 0.5) == pytest.approx(1, abs=1e-4)


def test_a_law_that_lacks_its_last_bracket_is_run_and_doubted():
    result = guided([r"\frac{dx}{dt}=k(1-(x+2)"], "k=2 x(0)=3 t_end=1")
    assert at_the_start(result.model) == {"x": -8}
    assert ["brackets don't match" in doubt.question for doubt in result.log.doubts] == [True]


def test_an_event_that_the_user_leaves_open_is_a_doubt():
    prose = r" When $V$ reaches the threshold $V_{th}$, it is reset to $V_{r}$."
    result = guided([r"\dot{V}=I-V"], "I=2 V(0)=0 t_end=1", prose)
    assert (result.log.outcome, result.model.events) == ("ready", [])
    assert [doubt.remedy for doubt in result.log.doubts] == ["--set V_th=... --set V_r=..."]
    assert guided([r"\dot{V}=I-V"], "I=2 V(0)=0", prose).log.outcome == "needs-input"


@pytest.mark.parametrize("law", [r"p'=p+sp(1-p)", r"\Delta p=sp(1-p)"])
def test_generations_are_steps(law):
    assert guided([law], "s=1 p(0)=0.5 n_end=2").run()["p"] == pytest.approx([0.5, 0.75, 0.9375])


def test_an_integral_alone_makes_a_current_decay():
    result = guided([r"V=IR+\frac{1}{C}\int_{0}^{t}I\,dt"], "V=6 R=2 C=0.5 t_end=2")
    assert result.at("I", 1) == pytest.approx(3 / math.e, rel=1e-4)


@pytest.mark.parametrize("span", ["We simulate for 50 ms.", ""])
def test_typed_units_join_a_model_in_millivolts(span):
    source = (
        r"We solve $$C\frac{dV}{dt}=-gn(V-E)$$ $$\frac{dn}{dt}=0.01(V+55)(1-n)-n$$ with $C=1$ $\mu$F/cm$^{2}$, "
        r"$g=36$ mS/cm$^{2}$ and $E=-77$ mV, from $V(0)=-65$ mV and $n(0)=0.3$. "
    )
    model = interpret(source + span, {"t_end": "2 s", "E": "-0.08 V"}).model
    assert (float(model.axes[0].end), model.values()["E"], model.values()["g"]) == pytest.approx((2000, -80, 36))


WHOLES = {
    "r": (
        r"\ddot{x}=-x/r^{3},\quad\ddot{y}=-y/r^{3}",
        "x(0)=3 y(0)=4 x'(0)=0 y'(0)=1",
        "distance",
        {"x": -3 / 125, "y": -4 / 125},
    ),
    "v": (r"\dot{v}_{x}=-vv_{x},\quad\dot{v}_{y}=-vv_{y}", "v_x(0)=3 v_y(0)=4", "speed", {"v_x": -15, "v_y": -20}),
    "N": (r"\dot{S}=-SI/N,\quad\dot{I}=SI/N", "S(0)=6 I(0)=2", "total population", {"S": -1.5, "I": 1.5}),
}


@pytest.mark.parametrize("name", WHOLES)
def test_a_whole_that_only_words_define(name):
    law, typed, gloss, expected = WHOLES[name]
    for prose, doubts in ((f" where ${name}$ is the {gloss}.", []), ("", [name])):
        result = guided([law], typed, prose)
        assert at_the_start(result.model) == pytest.approx(expected)
        assert [doubt.subject for doubt in result.log.doubts] == doubts


def test_a_rate_of_growth_is_no_distance():
    assert guided([r"\dot{x}=x/r-xy,\quad\dot{y}=xy"], "x(0)=1 y(0)=1").log.outcome == "needs-input"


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


@pytest.mark.parametrize("down", [r"-g\hat{\mathbf y}", "(0,-g)", r"-g\mathbf e_y"])
def test_a_vector_that_is_given_by_its_size_takes_that_value(down):
    law, prose = [r"\dot{\mathbf v}=\mathbf g-\mathbf v"], rf" where $\mathbf g={down}$."
    found = guided(law, "g=9 v_x(0)=1 v_y(0)=0 t_end=1", prose)
    assert found.at("v_y", 1) == pytest.approx(-9 * (1 - math.exp(-1)), rel=1e-4)
    assert guided(law, "v_x(0)=1 v_y(0)=0 t_end=1", prose).log.missing == ["g"]


def test_a_word_that_ends_in_a_digit_is_one_name_once_it_is_set():
    found = guided([r"\dot c=inCO2-c"], "inCO2=3 c(0)=0 t_end=1")
    assert found.at("c", 1) == pytest.approx(3 * (1 - math.exp(-1)), rel=1e-4)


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


def test_trying_a_rival_for_a_rearrangement_leaves_it_as_it_was(monkeypatch):
    monkeypatch.setattr(choosing, "SURE", 2)
    later, allot = [], choosing.allot
    monkeypatch.setattr(choosing, "allot", lambda *given: later.extend(f.system.set for f in given[3]) or allot(*given))
    interpret(
        r"The mass is governed by $$m\ddot x+b\dot x+kx=0$$ with $m=1$, $b=2$ and $k=3$, $x(0)=1$ and $\dot x(0)=0$. "
        r"With a stiffer spring, the mass is governed by $$m\ddot x+b\dot x+kx^3=0$$"
    )
    assert later == [{}]


def test_a_fixed_rate_is_no_fixed_edge():
    prose = " Beyond the upper boundary, oxygen is consumed at a fixed rate."
    found = guided([r"\partial_tu=\partial_x^2u-1"], "u(x,0)=1 u(0,t)=1 x_start=0 x_end=1 t_end=1", prose)
    assert [edge.origin for edge in found.model.boundaries] == ["user", "default"]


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


def test_a_name_that_its_chain_works_away_is_not_asked_about():
    laws = [rf"\ddot {q}=-\frac{{{q}}}{{r^3}}=-\frac{{{q}}}{{(x^2+y^2)^{{3/2}}}}" for q in "xy"]
    found = guided(laws, "x(0)=1 y(0)=0 x'(0)=0 y'(0)=1 t_end=2")
    assert (found.at("y", 2), found.log.doubts) == (pytest.approx(math.sin(2), rel=1e-4), [])


def test_a_word_between_two_laws_is_no_factor():
    found = guided([r"\frac{dx}{dt}=-x\quad\mathrm{Prey}\frac{dy}{dt}=x"], "x(0)=1 y(0)=0 t_end=1")
    assert found.at("y", 1) == pytest.approx(1 - math.exp(-1), rel=1e-4)


def test_the_middle_of_a_chain_may_only_say_what_its_subject_is():
    found = guided([r"p(t)=\cos t", r"I=\frac{dP}{dA}=\frac{d^2E}{dAdt}=\frac{p(t)^2}{z}"], "z=2 t_start=0 t_end=3")
    assert (found.at("I", 1), found.log.doubts) == (pytest.approx(math.cos(1) ** 2 / 2, rel=1e-4), [])


def test_a_scaled_hamiltonian_has_levels():
    hamiltonian = r"\tilde H=-\frac12\frac{d^2}{d\tilde x^2}+\frac12\tilde x^2"
    assert guided([hamiltonian], "x_tilde_start=-8 x_tilde_end=8").run()["E"][:2] == pytest.approx([0.5, 1.5], rel=1e-4)


def test_a_factor_that_noise_shares_with_the_force_is_not_its_size():
    found = guided([r"\dot x=\mu(-kx+\xi(t))"], "mu=1 k=1 x(0)=0 t_end=1", r" Here $\xi(t)$ is white noise.")
    assert found.log.missing == ["sigma"]


def test_a_bracket_in_a_label_is_only_text():
    found = interpret(r"We solve $$\dot{z}=-z$$ and not $$\dot{y}_{i}=a_{(i}-y_{i}$$", equations=["1"])
    assert [variable.name for variable in found.model.variables] == ["z"]


def test_a_function_in_capitals_and_the_normal_distribution_are_no_products():
    prose = r" where $PV(E)=E/2$ and $N$ is the cumulative distribution function. The grid has $N=100$."
    found = guided(["V=N(d)S-PV(E)", "d=S-1"], "E=1 S_start=0 S_end=2", prose)
    assert (found.at("V", 1), found.log.doubts) == (pytest.approx(0, abs=1e-4), [])


def test_a_number_before_a_lone_bracketed_formula_is_doubted():
    found = guided(["V=G(d)S", "d=S-1"], "S_start=0 S_end=2", " We use $G=100$.")
    assert [doubt.subject for doubt in found.log.doubts] == ["G"]


def test_two_places_that_the_user_sets_outweigh_the_papers_speed():
    found = guided([r"\ddot x=-g"], "g=2 x(0)=0 x(10)=0 t_start=0 t_end=10", r" It starts with $\dot x(0)=1$.")
    assert (found.at("x", 5), found.log.doubts) == (pytest.approx(25, rel=1e-4), [])


def test_cases_may_go_by_parity():
    wave = r"V(t)=\begin{cases}1&\lfloor t\rfloor\text{ is even}\\-2&\text{if }\lfloor t\rfloor\text{ odd}\end{cases}"
    assert guided([r"\dot x=V(t)", wave], "x(0)=0 t_end=3").at("x", 3) == pytest.approx(0, abs=1e-4)


def test_a_sums_index_is_never_solved_for():
    laws = [r"u=\sum_{n=1}^{9}\frac{\sin(nx)}{k}", r"k^3+k=n", r"\cos k=n"]
    assert guided(laws, "x_start=0 x_end=1").log.outcome != "ready"


def test_the_last_of_a_chain_has_its_own_law():
    laws = [r"\dot x_1=-x_1", r"\dot x_i=x_{i-1}-x_{i+1}", r"\dot x_N=5x_{N-1}"]
    found = guided(laws, "N=3 x_1(0)=1 x_2(0)=2 x_3(0)=3 t_end=1")
    assert at_the_start(found.model) == pytest.approx({"x_1": -1, "x_2": -2, "x_3": 10})


def test_a_noise_whose_strength_is_printed_twice_is_doubted():
    prose = r" The white noise $\xi(t)=\frac{dW}{dt}$ has $\langle\xi(t)\xi(0)\rangle=2D\delta(t)$."
    twice, once = (guided([rf"\dot x=-x+{size}\xi(t)"], "D=1 x(0)=0 t_end=1", prose) for size in (r"\sqrt{2D}", ""))
    assert ([doubt.subject for doubt in twice.log.doubts], once.log.doubts) == (["xi"], [])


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


def test_a_floor_in_words_is_quoted():
    found = guided([r"\dot x=-1"], "x(0)=1 t_end=2", " The activity $x$ is bounded from below at zero.")
    assert "bounded from below" in found.log.doubts[0].question


def test_the_one_display_between_two_numbers_has_the_missing_one():
    paper, text = read(r"$$\dot x=-f(x)$$ $$f(x)=2x$$ $$y=x^2$$")
    paper.equations[1].label = None
    assert interpreted(paper, text, {"x(0)": "1"}, equations=["1", "2"]).log.equations == ["1", "eq-2"]


def test_a_definition_is_found_though_another_was_tried_through_it():
    prose = r" where $$S(1-A)=T^4$$ so that $$T=(S(1-A))^{1/4}-1$$ and the albedo is $$A=x/2$$"
    found = guided([r"\dot x=A+T"], "S=32 x(0)=1 t_end=1", prose)
    assert at_the_start(found.model) == pytest.approx({"x": 1.5})


def test_an_equation_that_is_a_picture_is_said_to_be():
    paper, text = read(r"$$\dot x=-x$$")
    paper.warnings = ["Equation 2 on page 1 is a picture, and was not read."]
    with pytest.raises(UsageError, match="is a picture"):
        interpreted(paper, text, equations=["2"])


def test_a_starred_function_is_defined_with_its_argument():
    assert guided([r"\alpha^{*}(k)=3k"], "k_start=1 k_end=2").at("alpha_star", 2) == pytest.approx(6)
