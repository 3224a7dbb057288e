"""A user names the equations and gives every value, in their own spelling. Each case is checked at its start."""

import cmath
import math

import pytest

from tests.notes import interpret
from tests.skills.interpret.guiding import at_the_start, guided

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
