"""Ways of stating a model that course reports use."""

import math

import pytest

from tests.notes import interpret


def laws(note):
    return {law.lhs: law.rhs for law in note.model.laws}


def test_a_lagrangian_in_cartesian_positions_gives_the_angles_equation():
    note = interpret(r"""The bob is at $$x=l\sin\theta\\ y=-l\cos\theta$$ so that $$\dot{x}=l\dot{\theta}\cos\theta.$$
        The Lagrangian is $$\mathcal{L}=\frac{1}{2}m(\dot{x}^2+\dot{y}^2)-mgy.$$ We take $l=2$ and $g=9.8$.""")
    assert (note.log.outcome, laws(note)) == ("ready", {"diff(theta, t, t)": "-g*sin(theta)/l"})


@pytest.mark.parametrize(
    "system",
    [
        r"\frac{d}{dt}\begin{pmatrix}x\\y\end{pmatrix}=\begin{pmatrix}y\\-kx\end{pmatrix}",
        r"\begin{pmatrix}\dot x\\\dot y\end{pmatrix}=\begin{pmatrix}0&1\\-k&0\end{pmatrix}"
        r"\begin{pmatrix}x\\y\end{pmatrix}",
        r"\left\{\begin{array}{l}x'=y\\y'=-kx\end{array}\right.",
    ],
)
def test_a_system_in_columns_or_primes(system):
    note = interpret(f"The system is $${system}$$ with $k=4$. The initial point is $(1,0)$.")
    assert laws(note) == {"diff(x, t)": "y", "diff(y, t)": "-k*x"}
    assert note.starts == {"x": 1, "y": 0}


def test_the_condition_for_a_fixed_point_is_not_the_model():
    note = interpret(r"It obeys $$\dot{x}=a-x^2.$$ At a fixed point, $$\dot{x}=0.$$")
    assert (note.log.equations, note.log.missing) == (["1"], ["a"])


def test_values_of_others_count_where_the_paper_adopts_them():
    note = interpret(r"It obeys $$\dot{x}=-bx.$$ Lorenz [1] used $b=8/3$, which we adopt too.")
    assert note.model.values() == pytest.approx({"b": 8 / 3})


def test_values_given_only_in_words():
    note = interpret(r"""The motion obeys $$m\ddot{x}+kx=0,$$ where $m$ is the mass and $k$ is the spring constant.
        The mass is 0.5 kg and the spring constant is 20 N/m. It was pulled down by 5 cm and released.""")
    assert note.model.values() == {"k": 20, "m": 0.5}
    assert note.starts["x"] == pytest.approx(0.05)


def test_a_constant_that_cancels_is_not_asked_for():
    note = interpret(r"The torque gives $$mL^2\ddot{\theta}=-mgL\sin\theta,$$ with $L=1$ m and $g=9.81$ m/s$^2$.")
    assert (note.log.outcome, sorted(note.model.values())) == ("ready", ["L", "g"])


def test_a_launch_speed_and_angle_give_the_components():
    note = interpret(r"""The ball obeys $$\frac{dv_x}{dt}=-kv_x\\ \frac{dv_y}{dt}=-g-kv_y$$ with $k=0.1$ and $g=9.8$.
        It is launched at $v_0=30$ and $\theta=30^\circ$.""")
    assert note.starts == pytest.approx({"v_x": 15 * math.sqrt(3), "v_y": 15})


def test_a_unit_outside_the_maths_converts_a_ratio():
    note = interpret(r"It obeys $$\dot{S}=-\mu S,$$ with $\mu^{-1}=2$ days and $S(0)=N-I(0)$.")
    assert note.model.values()["mu"] == pytest.approx(1 / 172800)


def test_a_spanish_report():
    note = interpret(r"""La ecuación de movimiento es $$\ddot\varphi+\frac{g}{L}\,\mathrm{sen}\,\varphi=0$$ donde $L$ es
        la longitud y $g$ la aceleración de la gravedad. Tomamos $L=0,5$ m. El péndulo se suelta desde el reposo con
        un ángulo inicial de $20^\circ$.""")
    assert note.model.values() == {"L": 0.5, "g": 9.80665}
    assert note.starts == pytest.approx({"phi": math.radians(20), "phi'": 0})


def test_a_window_that_opens_later_does_not_move_the_start():
    note = interpret(r"It obeys $$\dot{x}=-ax,$$ with $a=1$ and $x(0)=1$. The figure shows $100a<t<200a$.")
    assert note.model.axes[0].start == "0"


def test_newtons_law_with_the_links_in_words():
    note = interpret(r"""The forces are $$F_s=-kx$$ and $$F_d=-bv$$ where $v$ is the velocity. By Newton's second law,
        $$ma=F_s+F_d$$ where $a$ is the acceleration. We use $m=1$, $k=4$, $b=0.1$, $x_0=1$ and $v_0=0.5$.""")
    assert laws(note) == {"diff(x, t, t)": "(F_s - b*diff(x, t))/m"}
    assert note.starts == {"x": 1, "x'": 0.5}


def test_a_named_state_vector():
    note = interpret(r"""Let $\mathbf{u}=(\theta,\omega)^T$. Then
        $$\frac{d\mathbf{u}}{dt}=\begin{bmatrix}\omega\\-\sin\theta\end{bmatrix}$$ with $\mathbf{u}(0)=(0.5,0)$.""")
    assert laws(note) == {"diff(theta, t)": "omega", "diff(omega, t)": "-sin(theta)"}
    assert note.starts == {"theta": 0.5, "omega": 0}


def test_a_reproduction_number_is_no_start():
    note = interpret(r"""$$S'=-\beta SI/N\\ I'=\beta SI/N-\gamma I\\ R'=\gamma I$$ with $N=1000$, $I_0=1$, $S_0=N-I_0$,
        $\beta=0.3$ and $\gamma=0.1$, so that $R_0=\beta/\gamma=3$.""")
    assert note.starts == {"S": 999, "I": 1, "R": 0}


@pytest.mark.parametrize(("words", "missing"), [("Both masses are 2 kg.", []), ("The mass is 2 kg.", ["m_1", "m_2"])])
def test_words_settle_two_symbols_only_if_they_say_both(words, missing):
    assert interpret(r"It obeys $$(m_1+m_2)\dot{v}=-bv,$$ with $b=1$ kg/s. " + words).log.missing == missing


def test_a_map_written_with_an_arrow():
    assert laws(interpret(r"The map $$x\mapsto rx(1-x)$$ is iterated with $r=3.9$.")) == {"x": "r*x*(1 - x)"}
