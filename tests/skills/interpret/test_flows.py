"""From printed Navier-Stokes equations to a flow's model. Nothing is run."""

import pytest

from mobius_lib.maths.plain import evaluate
from tests.notes import interpret
from tests.skills.interpret.reader.runs import recipe_of

CAVITY = "A fluid fills a square lid-driven cavity. We seek the steady flow at $Re = 100$."
VECTOR = r"\partial_t \mathbf{u} + (\mathbf{u}\cdot\nabla)\mathbf{u} = -\nabla p + \frac{1}{Re}\nabla^2\mathbf{u}"
DIMENSIONAL = r"\rho (\mathbf{u}\cdot\nabla)\mathbf{u} = -\nabla p + \mu\nabla^2\mathbf{u}"
SOLENOIDAL = r"\nabla\cdot\mathbf{u} = 0"
ALONG = r"u u_x + v u_y = -p_x + \frac{1}{Re}(u_{xx} + u_{yy})"
ACROSS = r"u v_x + v v_y = -p_y + \frac{1}{Re}(v_{xx} + v_{yy})"


def paper(words=CAVITY, *equations):
    return words + " The equations are " + " ".join(f"$${latex}$$" for latex in equations or (VECTOR, SOLENOIDAL))


def numbers(source, values=None):
    """The geometry, x's and y's limits, the step, the mean speed, the viscosity and the pressure's scale."""
    found = interpret(source, values)
    assert (found.log.outcome, found.log.family) == ("ready", "flow"), found.log.reason
    flow = found.model.flow
    texts = [limit for axis in found.model.axes for limit in (axis.start, axis.end)]
    texts += [flow.step_height or "0", flow.speed, flow.viscosity, flow.pressure_scale]
    shape = flow.geometry + " parabolic" * flow.parabolic
    return shape, pytest.approx([evaluate(text, found.model.values()) for text in texts])


@pytest.mark.parametrize(
    "equations",
    [
        [VECTOR, SOLENOIDAL],
        [r"\frac{D\mathbf{u}}{Dt} = -\nabla p + Re^{-1}\Delta\mathbf{u}", r"\mathrm{div}\,\mathbf{u} = 0"],
        [r"\vec{v}\cdot\nabla\vec{v} + \nabla P - \frac{1}{\mathrm{Re}}\nabla^2\vec{v} = 0"],
        [r"u_t + (u\cdot\nabla)u - \frac{1}{Re}\Delta u + \nabla p = 0", r"\nabla\cdot u = 0"],
        [r"\mathbf{u}_t + \nabla\cdot(\mathbf{u}\otimes\mathbf{u}) = -\nabla p + \frac{1}{Re}\nabla^2\mathbf{u}"],
        [
            r"(\mathbf{u}\cdot\nabla)\mathbf{u} = -\nabla p + \nabla\cdot\boldsymbol{\tau}",
            r"\boldsymbol{\tau} = \frac{1}{Re}(\nabla\mathbf{u} + (\nabla\mathbf{u})^T)",
        ],
        [r"\partial_t u_i + \partial_j(u_i u_j) = -\partial_i p + \frac{1}{Re}\partial_j\partial_j u_i"],
        [r"u_j u_{i,j} = -p_{,i} + \frac{1}{Re} u_{i,jj}", r"u_{i,i} = 0"],
        [
            r"u_j\frac{\partial u_i}{\partial x_j} = -\frac{\partial p}{\partial x_i} + \frac{1}{Re}\frac{\partial}"
            r"{\partial x_j}\left(\frac{\partial u_i}{\partial x_j} + \frac{\partial u_j}{\partial x_i}\right)"
        ],
        [r"(\mathbf{u}^*\cdot\nabla^*)\mathbf{u}^* = -\nabla^* p^* + \frac{1}{Re}\nabla^{*2}\mathbf{u}^*"],
        [VECTOR + r" + \mathbf{f}", r"\mathbf{f} = \mathbf{0}"],
        ["u_x + v_y = 0", ALONG, ACROSS],
        [VECTOR + r" + \mathbf{g}", SOLENOIDAL],
        [r"\omega_t + u\omega_x + v\omega_y = \frac{1}{Re}\nabla^2\omega", r"\nabla^2\psi = -\omega"],
        [r"\psi_y\omega_x - \psi_x\omega_y = \frac{1}{Re}(\omega_{xx} + \omega_{yy})", r"\nabla^2\psi = -\omega"],
        [r"\psi_x\zeta_y - \psi_y\zeta_x = \frac{1}{Re}\nabla^2\zeta", r"\nabla^2\psi = \zeta", r"u = -\psi_y"],
        [
            rf"\frac{{\partial (U{q})}}{{\partial X}} + \frac{{\partial (V{q})}}{{\partial Y}} = "
            rf"-\frac{{\partial P}}{{\partial {a}}} + \frac{{1}}{{Re}}\nabla^2 {q}"
            for q, a in ("UX", "VY")
        ],
    ],
    ids=lambda equations: equations[0][:40],
)
def test_every_notation_gives_the_same_flow(equations):
    assert numbers(paper(CAVITY, *equations)) == ("cavity", [0, 1, 0, 1, 0, 1, 0.01, 1])


def test_the_printed_coefficients_are_the_simulators():
    assert numbers(paper().replace(r"\frac{1}{Re}", r"\frac{2}{Re}"))[1] == [0, 1, 0, 1, 0, 1, 0.02, 1]
    assert numbers(paper().replace(r"-\nabla p", r"\nabla p"))[1] == [0, 1, 0, 1, 0, 1, 0.01, -1]
    assert numbers(paper().replace(r"+ (\mathbf", r"+ 4(\mathbf"))[1] == [0, 1, 0, 1, 0, 1, 0.0025, 4]


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (r"+ \frac{1}{Re}", r"- \frac{1}{Re}", "viscosity negative"),
        (r"+ (\mathbf", r"- (\mathbf", "convective term is opposite in sign"),
        (r"+ (\mathbf{u}\cdot\nabla)\mathbf{u}", "", "no convective term"),
        (r"-\nabla p", r"-\nabla p - k\mathbf{u}", "its term k*u_x"),
        (r"-\nabla p", r"-\nabla p + \mathbf{f}", "its term -f_x"),
        (r"-\nabla p", r"-\nabla p + Ri\,T\hat{\mathbf{y}}", "doesn't cover its term"),
        (r"-\nabla p", r"-\nabla (p + \phi)", "diff(phi, x)"),
        (r"-\nabla p", r"-\nabla p - \boldsymbol{\Omega}\times\mathbf{u}", "can't be written out"),
        (r"\frac{1}{Re}", r"\frac{1 + y}{Re}", "varies"),
        (SOLENOIDAL, r"\nabla\cdot\mathbf{u} = S", "doesn't make the flow incompressible"),
        ("square", "cubic lid-driven cavity, or a", "cubic lid-driven cavity"),
        ("We seek", "The bottom wall moves too. We seek", "bottom wall mov"),
        ("We seek", "On the lid $u_x = 16x^2(1-x)^2$. We seek", "lid's speed varies"),
        ("We seek", r"The lid velocity is $U = U_0\cos(\omega t)$. We seek", "lid's speed varies"),
        ("We seek", "We set $u_x = 1$ on the top wall and $u_x = -1$ on the bottom wall. We seek", "condition u_x"),
        ("We seek", "Also $u_y(0, y) = 1$. We seek", "its boundary condition"),
        ("We seek", r"Here $\mathbf{u} = (u, v, w)$. We seek", "three components"),
        ("square lid-driven cavity", "channel, driven by a pressure at its inlet", "a pressure drives it"),
        ("square lid-driven cavity", "channel with an inlet and a cylinder", "cylinder"),
        ("square lid-driven cavity", "teapot", "none of the domains"),
    ],
)
def test_what_the_solver_does_not_cover_is_unsupported(old, new, reason):
    log = interpret(paper().replace(old, new)).log
    assert (log.outcome, log.family) == ("unsupported", "flow") and reason in log.reason


@pytest.mark.parametrize(
    ("equations", "reason"),
    [
        ([ALONG, ACROSS.replace("-p_y", "p_y")], "different coefficients"),
        ([ALONG, ACROSS + " + Ri T"], "its term"),
        ([ALONG, ACROSS, "u_x - v_y = 0"], "incompressible"),
        ([ALONG, ACROSS, r"u w_x + v w_y = -p_z + \frac{1}{Re}(w_{xx} + w_{yy})"], "three-dimensional"),
        ([DIMENSIONAL, r"\mu = K |\nabla\mathbf{u}|^{n}"], "mu varies"),
    ],
)
def test_each_equation_of_a_system_counts(equations, reason):
    log = interpret(paper(CAVITY, *equations)).log
    assert (log.outcome, log.family) == ("unsupported", "flow") and reason in log.reason


WATER = r"The density is $\rho = 1000$ kg/m$^3$ and the viscosity is $\mu = 0.001$ Pa s. "
BOX = "A lid-driven cavity has width $W = 2$ cm and depth $D = 3$ cm. "
STEP = "We study a backward-facing step. "


@pytest.mark.parametrize(
    ("words", "equation", "values", "expected"),
    [
        (WATER + BOX + "The lid moves at 5 mm/s.", DIMENSIONAL, {},
         ("cavity", [0, 0.02, 0, 0.03, 0, 0.005, 1e-6, 1000])),
        (
            WATER + BOX + r"The lid has speed $U$, and $Re = \rho U W/\mu = 400$.",
            DIMENSIONAL, {}, ("cavity", [0, 0.02, 0, 0.03, 0, 0.02, 1e-6, 1000]),
        ),
        (
            WATER + BOX + r"The lid speed is $U = 5$ mm/s, and $Re = \rho U W/\mu$.",
            DIMENSIONAL, {"Re": "50"}, ("cavity", [0, 0.02, 0, 0.03, 0, 0.005, 2e-6, 1000]),
        ),
        (
            BOX + r"The lid speed is $U = 5$ mm/s, and $Re = U W/\nu = 100$.",
            VECTOR, {}, ("cavity", [0, 1, 0, 1.5, 0, 1, 0.01, 1]),
        ),
        (
            r"A driven cavity fills $[-1,1]\times[-1,1]$, with $\mathbf{u} = (1, 0)$ on the lid. $Re = 50$.",
            VECTOR, {}, ("cavity", [-1, 1, -1, 1, 0, 1, 0.02, 1]),
        ),
        (
            CAVITY + r" The mesh size is $h = 0.01$ and the time step size $\Delta t = 0.001$. The vortex has a size "
            "of 0.3, and a maximum velocity of 0.84 lies near the lid.",
            VECTOR, {}, ("cavity", [0, 1, 0, 1, 0, 1, 0.01, 1]),
        ),
        (CAVITY + r" Its size is $10\times10$ cm.", VECTOR, {}, ("cavity", [0, 0.1, 0, 0.1, 0, 1, 0.001, 1])),
        (CAVITY + " We set $u_x(x, 1) = 2$.", VECTOR, {}, ("cavity", [0, 1, 0, 1, 0, 2, 0.01, 1])),
        (
            WATER + r"A lid-driven cavity has size $0.1\times0.1$ m. The top wall moves with a velocity of 1 cm/s.",
            DIMENSIONAL, {}, ("cavity", [0, 0.1, 0, 0.1, 0, 0.01, 1e-6, 1000]),
        ),
        (
            r"A lid-driven cavity has width $W$ and depth $D = 2W$, and $Re = UD/\nu = 100$.",
            VECTOR, {}, ("cavity", [0, 1, 0, 2, 0, 1, 0.02, 1]),
        ),
        (
            "We solve the lid-driven cavity at a Reynolds number of 400.",
            DIMENSIONAL, {}, ("cavity", [0, 1, 0, 1, 0, 1, 0.0025, 1]),
        ),
        (
            STEP + r"The domain is $0 \le x \le 30$, $-0.5 \le y \le 0.5$. At the inlet $u_x = 24y(0.5 - y)$. "
            "We take $Re = 800$.",
            VECTOR, {}, ("step parabolic", [0, 30, -0.5, 0.5, 0.5, 1, 1 / 800, 1]),
        ),
        (
            WATER + STEP + "The step height is $S = 4.9$ mm and the inlet height is $h = 5.2$ mm. The outlet is "
            "25 step heights downstream. The inflow is parabolic, with a maximum velocity of 3 cm/s.",
            DIMENSIONAL, {}, ("step parabolic", [0, 0.1225, 0, 0.0101, 0.0049, 0.02, 1e-6, 1000]),
        ),
        (
            STEP + "The step height is $h$, the channel height is $H = 3h$ and its length is $L = 20h$. The inflow "
            "is uniform. The Reynolds number, based on the step height, is $Re = 50$.",
            VECTOR, {}, ("step", [0, 20, 0, 3, 1, 1, 0.02, 1]),
        ),
        (
            r"A channel has half-height $a$ and length $10a$. The inflow is parabolic, with centreline speed $U_c$, "
            r"and $Re = U_c a/\nu = 30$.",
            VECTOR, {}, ("channel parabolic", [0, 10, -1, 1, 0, 2 / 3, 1 / 30, 1]),
        ),
    ],
)  # fmt: skip
def test_the_domain_and_the_values_are_the_papers(words, equation, values, expected):
    assert numbers(paper(words, equation, SOLENOIDAL), values) == expected


@pytest.mark.parametrize(
    ("words", "equation", "given"),
    [
        ("We solve the lid-driven cavity.", VECTOR, {"Re": "100"}),
        (WATER + BOX, DIMENSIONAL, {"speed": "0.01"}),
        (BOX + "The lid speed is $U = 5$ mm/s.", DIMENSIONAL, {"mu": "0.001", "rho": "1000"}),
        (WATER + STEP + "The step height is 1 cm. The mean inlet speed is 1 cm/s.", DIMENSIONAL, {"height": "0.02"}),
        (
            STEP + "The step height is 1 cm, the expansion ratio is 2 and $Re = 100$.",
            VECTOR,
            {"reynolds_length": "2 cm"},
        ),
    ],
)
def test_a_missing_value_is_asked_for_and_then_taken(words, equation, given):
    source = paper(words, equation, SOLENOIDAL)
    log = interpret(source).log
    assert (log.outcome, log.family, set(log.missing)) == ("needs-input", "flow", set(given))
    log = interpret(source, given).log
    assert log.outcome == "ready" and not log.warnings


def test_equations_printed_only_to_be_reduced_leave_the_papers_own_model():
    source = paper("We study a falling drop.", DIMENSIONAL) + (
        r" Averaged over the drop they give $$\frac{dw}{dt} = g - k w$$ with $g = 9.81$, $k = 2$ and $w(0) = 0$."
    )
    assert interpret(source).log.family == "ode"


def test_a_cavity_takes_no_size_from_a_section_about_a_channel():
    channel = "Fluid enters a duct at the inlet. The domain has a height of $h=3$."
    recipe = recipe_of("# Model", paper("A fluid fills a lid-driven cavity of side length $L=1$."), "# Later", channel)
    assert next(iter(recipe.systems.values())).flow["height"].text == "L"


@pytest.mark.parametrize(
    ("equations", "reason"),
    [
        ([ALONG, ACROSS.replace("p_y", "p_x")], "slope along x. Retype"),
        ([r"u\omega_x + v\omega_y = \frac{1}{Re}\nabla^2\omega - k\omega", r"\nabla^2\psi = -\omega"], "k*omega"),
        ([r"\psi_x\omega_y - \psi_y\omega_x = \frac{1}{Re}\nabla^2\omega", r"u = \psi_y"], "opposite in sign"),
    ],
)
def test_a_misprint_or_another_term_is_named(equations, reason):
    log = interpret(paper(CAVITY, *equations)).log
    assert log.outcome == "unsupported"
    assert reason in log.reason


def test_an_end_of_time_makes_it_a_flow_from_rest():
    found = interpret(paper(), {"t_end": "6"})
    assert found.model.axis("time").end == "6"
    assert [doubt.subject for doubt in found.log.doubts] == ["u_x(x,y,0)", "u_y(x,y,0)"]
    assert not interpret(paper(), {"t_end": "6", "u_x(x,y,0)": "0", "u_y(x,y,0)": "0"}).log.doubts


def test_a_flow_that_is_already_moving_is_refused():
    found = interpret(paper(), {"t_end": "6", "u_x(x,y,0)": "y"})
    assert found.log.outcome == "unsupported" and "only from rest" in found.log.reason


def test_the_printed_walls_of_a_cavity_count_as_used():
    walls = r"u(x,0)=0,\quad u(x,1)=1,\quad u(0,y)=u(1,y)=0"
    found = interpret(paper(CAVITY, ALONG, ACROSS, walls), equations=["1", "2", "3"])
    assert (found.log.outcome, found.log.doubts) == ("ready", [])


def test_the_users_limits_stand_for_a_side_that_the_paper_only_hints_at():
    values = {"x_end": "2", "y_end": "2", "nu": "0.01"}
    law = r"(\mathbf{u}\cdot\nabla)\mathbf{u} = -\nabla p + \nu\nabla^2\mathbf{u}"
    source = paper("A fluid fills a square lid-driven cavity of side $L$, whose lid moves at $U=1$.", law, SOLENOIDAL)
    assert numbers(source, values) == ("cavity", [0, 2, 0, 2, 0, 1, 0.01, 1])
