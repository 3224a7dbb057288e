"""Finite differences and steps in time, with no differential equation to compare them with."""

import pytest

from tests.skills.referee.reports import faults, report

BEAM = r"The scheme is $$\frac{w_{k+1}-2w_k+w_{k-1}}{h^2}+q_kw_k=p_k$$"
PLATE = r"On a grid $$\frac{T_{i+1,j}+T_{i-1,j}+T_{i,j+1}+T_{i,j-1}-4T_{i,j}}{\Delta x^2}=s_{i,j}$$"
POINTS = r"The scheme has $$b=\frac{c(x_{i+1},t_n)-2c(x_i,t_n)+c(x_{i-1},t_n)}{\Delta x^2}$$"
DRIFT = r"The update is $$c_j^{n+1}=c_j^n-\frac{U\Delta t}{2\Delta x}(c_{j+1}^n-c_{j-1}^n)$$"
SLOPE = r"By finite differences the strain is $$e_k=\frac{w_{k+1}-w_{k-1}}{2h}$$"
STORMER = r"We step by $$q(t+\Delta t)=2q(t)-q(t-\Delta t)+\frac{F(t)}{M}\Delta t^2$$"
KICK = r"The Euler update is $$p(t+\Delta t)=p(t)+\frac{F}{M}\Delta t$$"
VERLET = r"""Verlet's method has $$x_{n+1}=x_n+hv_n+\frac{h^2}{2}a_n+O(h^3)$$
    and for the velocity $$v_{n+1}=v_n+\frac h2(a_n+a_{n+1})$$"""
NUMBERED_FROM_0 = r"""$$k_0=g(t_n,w_n)$$ $$k_1=g(t_n+h/2,w_n+hk_0/2)$$ $$k_2=g(t_n+h/2,w_n+hk_1/2)$$
    $$k_3=g(t_n+h,w_n+hk_2)$$ $$w_{n+1}=w_n+\frac h6(k_0+2k_1+2k_2+k_3)$$"""
GRID_DEFINED = r"""It obeys $$\frac{\partial c}{\partial t}=D\frac{\partial^2c}{\partial x^2}-bc$$ At $x=i\Delta x$,
    $$\frac{c_i^{n+1}-c_i^n}{\Delta t}=D\frac{c_{i+1}^n-2c_i^n+c_{i-1}^n}{\Delta x^2}-bc_i^n+O(\Delta t)$$"""
NOISY = r"""The bead obeys $$\dot y=ay-by^3+\xi(t)$$ which we step by
    $$y_{n+1}=y_n+(ay_n-by_n^3)\delta t+\sqrt{2D\delta t}\,z_n$$"""


@pytest.mark.parametrize(
    ("source", "sound", "slipped", "place", "says"),
    [
        (BEAM, "-2w_k", "-w_k", "1", "$-w_{k}$ should be $-2w_{k}$"),
        (BEAM, "+w_{k-1}", "-w_{k-1}", "1", "$-w_{k-1}$ should be $w_{k-1}$"),
        (BEAM, "w_{k-1}", "w_{k+1}", "1", "$w_{k+1}$ should be $w_{k-1}$"),
        (PLATE, "-4T", "+4T", "1", "should be $-4T_{i,j}$"),
        (POINTS, "-2c", "-c", "1", "should be $-2c(x_{i},t_{n})$"),
        (DRIFT, "-c_{j-1}", "+c_{j-1}", "1", "should be $-c_{j-1,n}$"),
        (SLOPE, "{2h}", "{h}", "1", r"should be $\frac{w_{k+1}-w_{k-1}}{2h}$"),
        (STORMER, "2q(t)", "q(t)", "1", "doesn't tend to the present one"),
        (KICK, r"{M}\Delta t", "{M}", "1", r"should be $\frac{F\Delta t}{M}$"),
        (VERLET, r"\frac{h^2}{2}", "h^2", "1", r"should be $\frac{h^{2}a_{n}}{2}$"),
        (VERLET, "+a_{n+1}", "-a_{n+1}", "2", "should be $a_{n+1}$"),
        (NUMBERED_FROM_0, "+hk_2)", "+k_2)", "4", "should be $k_{2}h$"),
        (GRID_DEFINED, "-bc_i", "+bc_i", "2", "is not a difference scheme for (1)"),
        (r"$$g_j=d_j-\frac{e_{j-1}^2}{g_{j-1}}$$", "g_{j-1}", "g_{n-1}", "1", "$g_{n-1}$ should be $g_{j-1}$"),
        (NOISY, "-by_n", "+by_n", "2", "is not a difference scheme for (1)"),
    ],
)
def test_a_slip_is_found_and_the_sound_form_is_left_alone(source, sound, slipped, place, says):
    assert faults(report(source)) == []
    (finding,) = report(source.replace(sound, slipped, 1)).findings
    assert finding.equation == place
    assert says in finding.message


@pytest.mark.parametrize(
    "source",
    [
        r"The scheme smooths by $$s_k=\frac14(w_{k+1}+2w_k+w_{k-1})$$",
        r"The scheme solves each line of $$\frac{T_{i+1}-4T_i+T_{i-1}}{h^2}=b_i$$",
        r"Jacobi's scheme has $$\frac{2w_k}{h^2}=\frac{w_{k+1}+w_{k-1}}{h^2}-p_k$$",
        r"The leapfrog scheme is $$c_j^{n+1}=c_j^{n-1}-\frac{U\Delta t}{\Delta x}(c_{j+1}^n-c_{j-1}^n)$$",
        r"With the new velocity, Euler's step is $$x_{n+1}=x_n+hv_n+h^2a_n$$",
        r"The scheme has $$j=g(t)\Delta t$$ and the update $$p(t+\Delta t)=p(t)+j$$",
    ],
)
def test_other_weights_are_no_finding(source):
    assert faults(report(source)) == []
