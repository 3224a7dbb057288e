"""Sound passages that one edit would also make follow from something near them."""

import pytest

from tests.skills.referee.reports import faults, report

SOUND = {
    "a derivative in an approximate chain": r"""With $f(s)=1/(b^2+(s-m)^2)$ we get
        $$R\approx-kf''(0)=\frac{2k}{b^4}$$""",
    "a name given at the end of a chain": r"""In general $$-\frac{d^2w(s)}{ds^2}+U(s)w(s)=Lw(s)$$ For the rod we can
        rewrite it as $$-\frac{d^2w(s)}{ds^2}=\frac{Pa^2}{B}w(s)\equiv Lw(s)$$""",
    "labels that read as powers": r"""If $n^a=-1$ then $n^a-n^b=2$, so $$D=\sum_in_i-Q=n^a-n^b=2n^a$$""",
    "a size and then a component": r"""With $t_0=b$, $g_0=c$ and $s=2t_i$ we have
        $$\begin{aligned}g_i&=\frac{K}{r^2}\\g_i&=\frac{Kx}{r^3}\end{aligned}$$""",
    "another model in the same letters": r"""Prey grow as $$\dot x=ax-bxy$$ One of the most famous systems, which is
        another, has $$\dot x=s(y-x)$$""",
    "the logarithm of a quotient": r"""Here $a$ is the radius, $b$ is the radius of the wall, $r$ is the distance,
        $V$ is the speed and $u$ is the velocity. $$u=V\frac{r^2}{ab}$$ We adopt $$u=V\ln r/b$$""",
    "a law with one more force": r"""$$F=-kx-bv$$ and $$ma=-kx-bv$$ With a push, (2) gives $$ma=-kx-bv+F$$""",
    "the roots of a function": r"""As a result $$qG(z)=k^2(a-b-c)$$ and the roots of $G$ satisfy $$b+c=a$$""",
    "two names that are alike": r"""It is least for $(p+q)/2\approx s$, so $$p\approx q\approx s$$""",
    "a vector that is overwritten": r"""$$\vec q=\vec q+h\vec w+\frac12\vec fh^2$$
        and then $$\vec w=\vec w+\frac12\vec fh$$""",
    "an argument after a logarithm": r"""With $$s=\frac1ae^{-B/q}$$ and $s=1/P$ we get $$\ln(P)(q)=\frac Bq+\ln a$$""",
    "a solution of another form": r"""In general $$w=c_1e^{bz}+c_2e^{-bz}$$ If $b=0$ the solution is $$w=c_1z+c_2$$""",
    "a constant in astronomical units": r"""A star of mass $M=3$ kg at the distance $r=2$ m gives the acceleration $a$,
        $$a=\frac{GM}{r^2}$$ where $G$ is the gravitational constant. Here $GM_s=4\pi^2$, and $a=7$ m/s$^2$ is measured.
        We adopt $$a=\frac{4\pi^2M}{r^2}$$""",
    "another author's equation": r"""$$a=b$$ $$c=d$$ $$e=f$$ This is Eq. (14) in Rayleigh.""",
    "cases on rows of their own": r"""So \begin{align}w&\approx\ln b\quad\text{when }u\gg0\\
        &\approx-\ln b\quad\text{when }u\ll0\end{align}""",
    "a remainder": r"""We have $$y_1=y_0+hw+\frac{h^2}{2}a+O(h^3)$$ With $w_1=w+ha+O(h^2)$ this gives
        $$y_1=y_0+hw+\frac h2(w_1-w)+O(h^3)=y_0+\frac h2(w_1+w)+O(h^3)$$""",
    "a start that is chosen": r"""One pulse is $$w(x,t)=3e^{-(x-t)^2}$$ We then take $$w(x,0)=6e^{-x^2}$$""",
    "a value put in on the way": r"""Energy gives $$\frac12v^2=\frac{K}{r}$$ so at unit distance
        $$v=\sqrt{2K}=\sqrt{2\times8}=4$$""",
    "a unit": r"It has $$v=\omega r=\frac{2\pi\mathrm{AU}}{\mathrm{yr}}$$ with $\omega=2\pi/\mathrm{yr}$",
    "units in italics": r"Hence $$k=0.0034\,ms^{-1}\cdot\frac{1ms}{0.001sec}=3.4\,sec^{-1}$$",
    "a result given a name": r"""With $p-s\approx L(q-s)$ and $r-s\approx L(p-s)$ we get
        $$s\approx\frac{qr-p^2}{r-2p+q}=q-\frac{(p-q)^2}{r-2p+q}=\tilde q$$""",
    "parents that pin a symbol to 1": r"""The amplitude obeys $$\partial_tB=aB+b\partial_{yy}B-c|B|^2B$$
        A wave $B=Qe^{iky}$ is an equilibrium solution with amplitude $$Q=\sqrt{(a-k^2b)/c}$$""",
    "a sum that is written out": r"""With $$Z=2e^{b}+2$$ we get
        $$M=\frac1Z\sum_sm(s)e^{-E(s)}=\frac1Z\left(4e^{b}+2\right)$$""",
    "a dash": r"Trial solution: $-w=Be^{st}$ $$\frac{d^2w}{dt^2}+kw=s^2Be^{st}+kBe^{st}$$",
    "pseudocode": r"""Set $$c=1/(1+t^2),\quad s=tc$$ $$P=p,\quad Q=q,\quad p=cp-sq,\quad q=cQ+sP$$""",
    "a neighbour's name": r"""$$\frac{\partial w}{\partial z}=-\frac l2w$$ where $z$ is the distance, $l$ is the
        linear loss coefficient.""",
    "small angles": r"The bob is at $y=R\sin q$. For small swings the force is $$f=-wq=-w\frac yR$$",
    "the chain rule": r"$$\frac{d^2w}{dx^2}=\frac{d^2w}{ds^2}\frac{ds^2}{dx^2}$$",
    "a limit printed as an equality": r"""We have $$f=-w\sin q$$ The swings stay tiny. Nothing else changes. So
        $$F=f=-w\sin q=-wq$$""",
    "settings of two runs": r"With $rho=2$ we get one curve, and so for the next $$rho=7$$",
    "a function's value at one time": r"""It grows as $$b(t)=\sqrt{wt}$$ and has $b=1$ at $$t_1=\frac1w$$ Hence
        $$s=\int_0^{t_1}\frac{dt}{b}=\frac2w$$""",
    "a function with no formula": r"""The general law is $$\ddot y+p(y)\dot y+r(y)=0$$ With $p(y)=ay^2$ this gives
        $$\ddot y+ay^2\dot y+y=0$$""",
    "another algebra": r"""So $$f=(a+b)(a+c)=aa+ac+ab+bc=a+2ab+ac+bc=a+ab+ac+bc$$""",
    "an energy for a unit mass": r"""A star of mass $M$ gives a grain of mass $m$ at the distance $r$ the energy $U$,
        $$U=-\frac{GMm}{r}$$ and with the angular velocity $\omega$, $$U=-\frac{GM}{r}-\frac12\omega^2r^2$$""",
    "two sentences that disagree": r"""With $C=ka^2/F$, that is $C=L/F$, we get $$B=2P\frac{Z}{ka^2}=4P\frac ZL$$""",
    "a measured table": r"""The lag is $$\tau=L/R$$ with $L=2.0$ H and $R=40\,\Omega$.
        \begin{table}\caption{Results.}\begin{tabular}{ll}Quantity&Value\\$\tau$&0.062 s\end{tabular}\end{table}""",
    "a height that is no constant of nature": r"""Let $$r_2=r_1+h$$ with $r_1=6700$ km and $r_2=42000$ km.""",
    "a map in its own right": r"""The herd obeys $$\dot N=rN(1-N/K)$$ One that breeds once a year has
        $$N_{n+1}=N_n+rN_n(1-N_n/K)$$""",
    "two symmetries": r"""By symmetry we have \begin{align}B_{q+Q,-q}&=B_{-q+Q,q}\\
        B_{q+Q,-q}&=-B_{-q+Q,q}\end{align} for even and odd states.""",
    "a family's first member": r"""With $\operatorname{Var}(Y_i)=s^2$, the correlation is therefore
        $$r_k=\frac{c_k}{c_0}=\frac{c_k}{s^2}$$""",
    "a derivative with no bracket": r"The density obeys $$\partial_tP=\partial_xAP+D\partial_x^2P$$",
    "a subscript in an exponent": r"With $m=3$, $$\dot w=b2^{m2}u-mw$$",
}


@pytest.mark.parametrize("name", SOUND)
def test_it_is_no_finding(name):
    assert faults(report(SOUND[name])) == []
