"""Slips that show among the rows of a scheme or of a model."""

import pytest

from tests.skills.referee.reports import faults, report

CLASSICAL = r"""$$k_1=g(t_n,w_n)$$ $$k_2=g(t_n+h/2,w_n+hk_1/2)$$ $$k_3=g(t_n+h/2,w_n+hk_2/2)$$
    $$k_4=g(t_n+h,w_n+hk_3)$$ $$w_{n+1}=w_n+\frac h6(k_1+2k_2+2k_3+k_4)$$"""
MIDPOINT = r"$$k_1=\Delta t\,g(t_n,w_n)$$ $$k_2=\Delta t\,g(t_n+\Delta t/2,w_n+k_1/2)$$ $$w_{n+1}=w_n+k_2$$"
MEASLES = r"""The susceptible fall ill by $$\dot S=\mu-\beta SI-\mu S$$ $$\dot E=\beta SI-(\sigma+\mu)E$$
    $$\dot I=\sigma E-\gamma I-\mu I$$ $$\dot R=\gamma I-\mu R$$"""
POOLS = r"""The pools relax in the times $\tau_a$ and $\tau_b$:
    $$\dot r_a=(g_a-r_a)/\tau_a+cr_b$$ $$\dot r_b=(g_b-r_b)/\tau_b+cr_a$$"""
CART = r"""The Lagrangian is $$L=\frac12M\dot x^2+\frac12ml^2\dot q^2+ml\dot x\dot q\cos q+mgl\cos q$$
    \section{Momenta} $$\frac{\partial L}{\partial\dot x}=M\dot x+ml\dot q\cos q$$
    $$\frac{d}{dt}\frac{\partial L}{\partial\dot x}=M\ddot x+ml\ddot q\cos q-ml\dot q^2\sin q$$
    $$\frac{\partial L}{\partial q}=-ml\dot x\dot q\sin q-mgl\sin q$$"""
ARMS = r"""Masses $m_1$ and $m_2$ hang on rods of length $l_1$ and length $l_2$, at the angles $\theta_1$ and
    $\theta_2$, and $g$ is the acceleration due to gravity.
    $$T=\frac12m_1l_1^2\dot\theta_1^2+m_2l_1l_2\dot\theta_1\dot\theta_2+\frac12m_2l_2^2\dot\theta_2^2$$
    $$V=-m_1gl_1\cos\theta_1-m_2gl_2\cos\theta_2$$ Their energy is
    $$E=m_2l_1l_2\dot\theta_1\dot\theta_2+\frac12m_2l_2^2\dot\theta_2^2-m_2gl_2\cos\theta_2$$ We model the lower by
    $$m_2l_2^2\ddot\theta_2+m_2l_1l_2\ddot\theta_1=-m_2gl_2\theta_2$$"""
GATES = r"""$$a_n=e^{V/9}$$ $$b_n=e^{-V/7}$$ $$a_m=2e^{V/5}$$ $$b_m=3e^{-V/4}$$ $$\dot m=a_m(1-m)-b_mm$$"""
ROD = r"""The rod obeys $$\frac{\partial w}{\partial t}=D\frac{\partial^2w}{\partial x^2}-bw$$
    With $s=D\Delta t/\Delta x^2$ the scheme is $$w_i^{n+1}=w_i^n+s(w_{i+1}^n-2w_i^n+w_{i-1}^n)-b\Delta t\,w_i^n$$"""
DRUM = r"""The skin obeys $$\frac{\partial^2y}{\partial t^2}=c^2\nabla^2y$$ and on a grid $$y_{i,j}^{n+1}=2y_{i,j}^n
    -y_{i,j}^{n-1}+\frac{c^2\Delta t^2}{h^2}(y_{i+1,j}^n+y_{i-1,j}^n+y_{i,j+1}^n+y_{i,j-1}^n-4y_{i,j}^n)$$"""
WELL = r"We solve $$-w''(x)+V(x)w(x)=Ew(x)$$ as $$-\frac{w_{i+1}-2w_i+w_{i-1}}{h^2}+V_iw_i=Ew_i$$"
BOB = r"It obeys $$\ddot x=-a\sin x-q\dot x$$ or $$v(t+\Delta t)=v(t)-(a\sin x(t)+qv(t))\Delta t$$"
CRANE = r"""With $$L=\frac12M\dot x^2+\frac12ml^2\dot q^2+ml\dot x\dot q\cos q+mgl\cos q$$ \section{Motion}
    Let $$a=b$$ and $$c=d$$ The trolley has $$M\ddot x+ml\ddot q\cos q-ml\dot q^2\sin q=0$$"""
STAR = r"With $$H=\frac12(p_x^2+p_y^2)+x^2y$$ the motion has $$\dot p_x=-2xy$$"
RIVALS = r"$$\dot a=-a+g(b-a)+ka^2$$ $$\dot b=-b+g(a-b)+kb^2$$"
SWING = r"""$$\ddot q+b\dot q+kq=A\cos(\Omega t)$$With $$\dot q=w$$ this gives $$\dot w=-kq-bw+A\cos(\Omega t)$$ """
BOB_SIZED = r"For the length $l=2$ m and $g=9.8$ m/s$^2$, the frequency $\omega$ is $$\omega=\sqrt{\frac gl}$$"
LAPSE = r"""The mass $m$, the radius $r$, the pressure $p$ and the speed of light $c$ give $$b=\frac{2Gm}{rc^2}$$
    where $G$ is the gravitational constant. The clocks have
    $$\frac{d\phi}{dr}=\frac{G}{c^2}\frac{m+4\pi r^3p/c^2}{r^2}$$"""
GAS = r"""A level has the energy $E$, $$E=\hbar\omega$$ where $n$ is the number density. The gas has
    $$n=\left(\frac{m_ek_BT}{2\pi\hbar^2}\right)^{3/2}$$"""
FOXES = r"$$\dot x=ax-bxy$$ $$\dot y=cxy-ey$$"
WAVE = r"""A wave $$u=A\cos(kx-\omega t)$$ has $$c=\omega/k$$ and $$T=2\pi/\omega$$ Its partner is
    $$q=B\sin(kx-\omega t)$$"""


@pytest.mark.parametrize(
    ("source", "sound", "slipped", "place", "says"),
    [
        (SWING, r"\cos(\Omega t)$$ ", r"\Omega t$$ ", "3", r"should be $A\cos\left(\Omega t\right)$"),
        (SWING, r"w+A\cos(\Omega t)$$ ", r"wA\cos(\Omega t)$$ ", "3", "term"),
        (r"$$\dot q=\frac{\partial K}{\partial p_1}$$", r"\partial p", "p", "1", r"lacks a $\partial$ below"),
        (r"$$\frac{\partial c}{\partial t}+bc=0$$", r"\partial c", "c", "1", r"lacks a $\partial$ above"),
        (r"$$\frac{\partial c}{\partial t}+bc=0$$", r"\partial c", r"\partial t", "1", "differentiated by itself"),
        (r"$$N_j=\sum_{k=1}^Kw_k^2$$", "w_k", "w_j", "1", "the sum runs over $k$, but its terms have $j$"),
        (r"The eigenvalues obey $$-w''+s^4w+\frac{b}{s}w=Lw$$", "{s}w", "{s}", "1", r"should be $\frac{b}{s}w$"),
        (BOB_SIZED, r"\frac gl", r"\frac lg", "1", r"$\frac{g}{l}$ for $\frac{l}{g}$"),
        (LAPSE, r"\frac{G}{c^2}", "", "2", r"a factor of $\frac{G}{c^{2}}$"),
        (GAS, r"{2\pi\hbar^2}", r"{2\pi}", "2", r"\hbar^{2}"),
        (CLASSICAL, "hk_2/2", "hk_1/2", "3", "$k_{1}$ should be $k_{2}$"),
        (CLASSICAL, "hk_3)", "hk_3/2)", "4", "should be $hk_{3}$"),
        (CLASSICAL, "2k_3", "k_3", "5", "should be $2k_{3}$"),
        (CLASSICAL, r"\frac h6", r"\frac16", "5", "Runge-Kutta"),
        (CLASSICAL, "+hk", "+k", "2", "likewise in $k_{3}$ and $k_{4}$"),
        (CLASSICAL.replace("(k_1+", "(k1+"), "+hk", "+k", "2", "likewise"),
        (MIDPOINT, "w_n+k_2", r"w_n+\Delta t\,k_2", "3", "should be $k_{2}$"),
        (MEASLES, r"R=\gamma I", r"R=-\gamma I", "4", r"should be $\gamma I$"),
        (MEASLES, r"R=\gamma I", r"R=\gamma E", "4", r"should be $\gamma I$"),
        (MEASLES, r"E-\gamma I", r"E-\gamma R", "3", r"should be $-\gamma I$"),
        (CART, r"+ml\dot q\cos q$", r"-ml\dot q\cos q$", "2", "is not that derivative of (1)"),
        (CART, r"-ml\dot q^2\sin q", "", "3", "is not that derivative of (1)"),
        (CART, r"-mgl\sin q", r"+mgl\sin q", "4", r"should be $-mgl"),
        (ARMS, r"l_2^2\ddot\theta_2", "l_2^2", "4", "must be a pure number"),
        (r"$$\int_0^a\ln(1+bx)\,dx=\frac{1+ab}{b}\ln(1+ab)-a$$", ")-a", ")+a", "1", "sides that are not equal"),
        (r"$$U=br^2$$ $$Ew=-w''+cr^2w+\frac wr$$", "cr^2", "cr_2", "2", "$r^{2}$ may be meant"),
        (r"$$P=M_ov$$ $$f=M_oa$$ $$Q=M_ou+M_ow$$", "M_ow", "M_0w", "3", "$M_{o}$ may be meant"),
        (ROD, r"b\Delta t\,", "b", "2", "is not a difference scheme for (1)"),
        (ROD, "-2w_i", "-w_i", "2", "is not a difference scheme for (1)"),
        (DRUM, r"c^2\Delta", r"c^3\Delta", "2", "c^{2}"),
        (WELL, "+V_i", "-V_i", "2", "should be $V_{i}w_{i}$"),
        (BOB, "+qv", "-qv", "2", "is not a difference scheme for (1)"),
        (CRANE, r"-ml\dot q^2", r"+ml\dot q^2", "4", "a sign is wrong"),
        (STAR, "-2xy", "-xy", "2", "a factor is wrong"),
        (RIVALS, r"\dot b=", "b=", "2", r"should be $\dot{b}$"),
        (FOXES, r"\dot y", r"\dot x", "2", "$x$ should be $y$"),
        (GATES, "$b_m=", "$a_m=", "4", "$a_{m}$ should be $b_{m}$"),
        (POOLS, r"/\tau_b", r"/\tau_a", "2", r"$\tau_{b}$ may be meant"),
        (WAVE, r"\sin(kx-\omega t)", r"\sin(kx-wt)", "4", r"$\omega$ may be meant"),
        (r"$$d_j=w_{j+2}-2w_{j+1}+2w_{j-1}-w_{j-2}$$", "w_{j+2}", "w_{j-2}", "1", "added and taken away"),
        (r"$$D=(1+a/z^2)(1-a/z^2)$$", "1-a", "1+a", "1", "printed twice"),
    ],
)
def test_a_slip_is_found_and_its_sound_form_is_not(source, sound, slipped, place, says):
    assert sound in source and faults(report(source)) == []
    (finding,) = report(source.replace(sound, slipped)).findings
    assert finding.equation == place and says in finding.message
    if finding.corrected:
        assert faults(report(source.replace(sound, slipped), replace={place: finding.corrected})) == []


@pytest.mark.parametrize("source", [ROD, DRUM, WELL, BOB])
def test_a_difference_scheme_follows_from_its_law(source):
    step = report(source).steps[1]
    assert (step.verdict, step.parents) == ("follows", ["eq-1"])


@pytest.mark.parametrize("source", [CLASSICAL, MIDPOINT])
def test_a_sound_scheme_follows(source):
    assert {step.verdict for step in report(source).steps} == {"follows"}


@pytest.mark.parametrize(
    "source",
    [
        r"$$k_1=g(t,w)$$ $$k_2=g(t+2h/3,w+2hk_1/3)$$ $$w_{n+1}=w_n+h(k_1+3k_2)/4$$",
        r"$$k_1=g(t,w)$$ $$k_2=g(t+h,w+hk_1)$$ $$w_{n+1}=w_n+hk_2$$",
        r"The susceptible obey $$\dot S=-\beta SI-cSI$$ $$\dot I=\beta SI-\gamma I-dI$$ $$\dot R=\gamma I+pI$$",
        r"""The susceptible and the rest make up $P=S+I+D$. $$\dot S=b-\beta SI$$ $$\dot I=\beta SI-\gamma I$$
        $$\dot D=\gamma I-aD$$ $$\dot P=b-aD$$""",
        r"""With $$U=a(x-b)^2+cx^4$$ and $b=x/3$, $$\frac{dU}{dx}=\frac43a(x-b)+4cx^3$$""",
        CART.replace("{Momenta}", "{Momenta} For small swings").replace(r"\dot q\cos q$", r"\dot q$"),
        r"""With $x=l\sin q$, $$L=\frac12m\dot x^2+mgl\cos q+\frac12J\dot q^2$$
        $$\frac{\partial L}{\partial\dot q}=ml^2\dot q\cos^2q+J\dot q$$""",
        r"$$(a+b/c^2)^2=(a+b/c^2)(a+b/c^2)$$",
        POOLS.replace(r" and $\tau_b$", "").replace(r"/\tau_b", r"/\tau_a"),
        WAVE.replace(r"\sin(kx-\omega t)", r"\sin(kx-wt)") + " with a frequency $w$ of its own.",
    ],
)
def test_what_is_meant_is_no_finding(source):
    assert faults(report(source)) == []
