"""Laws that a paper names and quotes."""

import pytest

from mobius_lib.skills.referee.reading import Reading
from mobius_lib.skills.referee.textbook import Textbook
from tests.skills.referee.reports import SKILLS, faults, read, report

RULES = SKILLS["referee"].rules
LAWS = RULES["laws"]
COMET = r"The comet's energy is $$E=\frac12m_cv^2-\frac{GM_sm_c}{R}$$"
ORBIT = r"In its orbit $$\frac{d^2y}{dt^2}=-\frac{GM}{r^2}\frac yr$$"
BUOY = r"The damped buoy obeys $$M\frac{d^2z}{dt^2}+c\frac{dz}{dt}+Kz=0$$"
ROLLS = r"Lorenz found $$\dot X=s(Y-X),\quad\dot Y=rX-Y-XZ,\quad\dot Z=XY-bZ$$"
ARGON = r"The Lennard-Jones energy is $$U(r)=4\epsilon\left[(\sigma/r)^{12}-(\sigma/r)^6\right]$$"
FLOW = r"""The Navier-Stokes equation is
    $$\frac{\partial\mathbf v}{\partial t}+(\mathbf v\cdot\nabla)\mathbf v=-\frac1\rho\nabla P+\nu\nabla^2\mathbf v$$"""
SPINS = r"The susceptibility is $$\chi=\frac{\langle M^2\rangle-\langle M\rangle^2}{k_BT}$$"
DOT = r"Schrödinger's equation is $$-\frac{\hbar^2}{2\mu}\frac{d^2\phi(z)}{dz^2}+U(z)\phi(z)=E\phi(z)$$"


@pytest.mark.parametrize(
    ("source", "sound", "slipped", "kind", "says"),
    [
        (COMET, "^2-", "^2+", "sign", r"should be $-\frac{GM_{s}m_{c}}{R}$"),
        (COMET, r"\frac12", "", "factor", r"should be $\frac{m_{c}v^{2}}{2}$"),
        (ORBIT, "=-", "=", "sign", r"should be $-\frac{GMy}{r^{3}}$"),
        (BUOY, "+c", "-c", "sign", r"should be $c\frac{dz}{dt}$"),
        (ROLLS, "-XZ", "+XZ", "sign", "$XZ$ should be $-XZ$"),
        (ARGON, "-(", "+(", "sign", "the Lennard-Jones potential"),
        (FLOW, r"=-\frac", r"=\frac", "sign", "the Navier-Stokes equation"),
        (SPINS, "k_BT}", "k_BT^2}", "power", "the fluctuation of a spin system"),
        (DOT, r"U(z)\phi(z)", "U(z)", "factor", r"should be $U(z)\phi(z)$"),
    ],
)
def test_one_edit_from_the_law_is_a_finding(source, sound, slipped, kind, says):
    assert faults(report(source)) == []
    (finding,) = report(source.replace(sound, slipped, 1)).findings
    assert (finding.kind, finding.equation) == (kind, "1")
    assert says in finding.message
    assert faults(report(source, replace={"1": finding.corrected})) == []


def test_a_sound_law_is_named():
    (step,) = report(COMET).steps
    assert (step.verdict, step.how) == ("starting point", "it is the usual form of the energy of an orbit")


@pytest.mark.parametrize(
    "source",
    [
        r"We have $$M\ddot z-c\dot z+Kz=0$$",
        r"We modify the damped buoy to $$M\ddot z-c\dot z+Kz=0$$",
        r"The inverted pendulum has $$\ddot\theta=\frac gl\sin\theta$$",
        r"For two equal masses Schrödinger's equation is $$-\frac{\hbar^2}{m}\psi''+V\psi=E\psi$$",
    ],
)
def test_what_is_unnamed_or_varied_on_purpose_is_no_finding(source):
    assert faults(report(source)) == []


@pytest.mark.parametrize("name", LAWS)
def test_every_form_is_taken_for_itself(name):
    for form in LAWS[name]["forms"]:
        source = read(f"$${form}$$")
        laws = {name: LAWS[name] | {"words": ""}}
        textbook = Textbook(Reading(*source[:2], RULES, {}), RULES | {"laws": laws})
        textbook.check()
        assert list(textbook.sound.values()) == [name], form
