import pytest

from mobius_lib.maths.latex import parse_latex
from mobius_lib.maths.names import latex_name, plain_name

NAMES = {
    r"\omega_{0}": "omega_0", r"F_\mathrm{D}": "F_D", r"\bar r": "r_bar", r"\hat x": "x_hat", r"\tilde u": "u_tilde",
    r"\ell": "l", r"\varphi": "phi", r"\varepsilon": "epsilon", r"\Theta_\infty": "Theta_infty", r"M_\odot": "M_odot",
    "[R1]": "R1", r"\sigma_{i,j}": "sigma_ij", r"\bar{r}_0": "r_bar_0", r"\bar{r_0}": "r_bar_0", "h^+": "h_plus",
    r"\Delta t": "Delta_t", r"\mathrm{Re}": "Re", r"V_{\text{eff}}": "V_eff", r"n_{e^-}": "n_e_minus", "x^*": "x_star",
    "t'": "t_prime", "ω_0": "omega_0", r"F_{\rm dc}": "F_dc",
}  # fmt: skip


@pytest.mark.parametrize(("latex", "name"), NAMES.items())
def test_a_symbol_has_one_name_alone_and_in_a_formula(latex, name):
    assert plain_name(latex) == name
    assert parse_latex(f"2 + {latex}")[0].names == [name]


@pytest.mark.parametrize("latex", ["", "x^2", "ab", "x_{n+1}", "2", r"\sin", "x+y", "x_{", r"\frac{a}{b}"])
def test_what_is_not_one_symbol_has_no_name(latex):
    assert plain_name(latex) is None


@pytest.mark.parametrize("name", ["omega_0", "r_bar_0", "V_eff", "Theta_infty", "Delta_t", "x_star", "r_i_prime", "Re"])
def test_a_name_survives_being_typeset(name):
    assert plain_name(latex_name(name)) == name
