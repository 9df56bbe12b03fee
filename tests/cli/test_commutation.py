import numpy as np
import pytest

from mirrorlab import MixedMap
from mirrorlab.cli.check.closed_form import is_right
from mirrorlab.cli.check.commutation import mirror_step
from mirrorlab.cli.check.cube import Cube
from mirrorlab.cli.check.findings import diagnose

MIXED = ["sinh(u1) + 0.5*sinh(u2)", "sinh(u2) - 0.3*sinh(u1)"]


def witness(formulas, low, high, **parameters):
    return diagnose(formulas, (low, high), parameters, {}, seconds=0).get("witness")


@pytest.mark.parametrize(
    "formulas",
    [
        MIXED,
        ["sinh(u1 + u2)", "sinh(u1 - u2)"],
        ["u1^2/4", "exp(30*u2)", "tanh(u3)"],
        ["log(exp(u1)) + u2", "u2"],
        ["u1^2 - u2^2", "u1^2 + 3*u2^2"],
    ],
)
def test_maps_with_a_mirror_map(formulas):
    assert witness(formulas, 0.1, 0.9) is None


@pytest.mark.parametrize("strength", [1, 1e-6])
def test_the_shear_has_the_curl_worked_by_hand(strength):
    found = witness(["u1", "u2 + c*u1^2"], -1, 1, c=strength)
    assert (found["i"], {found["j"], found["k"]}) == (1, {1, 2})
    assert sorted(found["derivatives"]) == pytest.approx([-2 * strength, 0])


def test_a_flat_coordinate_does_not_hide_the_shear_beside_it():
    found = witness(["u1", "u2 + u1^2", "1e-6*sinh(u3)"], -1, 1)
    assert sorted(found["derivatives"]) == pytest.approx([-2, 0])


def test_a_mixing_inside_must_be_orthogonal():
    assert witness(["sinh(u1 + u2)", "sinh(u2)"], -1, 1)


def test_metric_slopes_match_differences():
    mapping, u = MixedMap(["u1*exp(u2)", "u2 + sin(u1)"]), np.array([0.3, -0.7])
    moves = 1e-6 * np.linalg.inv(mapping.jacobian(u)).T
    slopes = (mapping.metric(u + moves) - mapping.metric(u - moves)) / 2e-6
    assert mapping.metric_slopes(u) == pytest.approx(np.moveaxis(slopes, 0, -1), rel=1e-7)


@pytest.mark.parametrize(
    ("formulas", "message"),
    [
        (["u1*u2"], "not square"),
        (["u1", "u1^2"], "singular"),
        (["u1 + u2", "exp(u1 + u2)"], "singular"),
        (["(u1 - 0.123)^3", "u2"], r"singular at u = \(0.123,"),
        (["u1 + u2", "u1*u2"], "singular"),
        (["u1", "1/(u2 - 0.3)"], r"not finite at u = \(.*, 0.3\)"),
        (["log(u1)", "u2"], "not defined"),
    ],
)
def test_maps_that_cannot_be_inverted_are_refused(formulas, message):
    with pytest.raises(ValueError, match=message), np.errstate(all="ignore"):
        Cube(MixedMap(formulas), -1, 1).require_invertible()


@pytest.mark.parametrize("shear", ["abs(u1 - 0.3)", "sqrt((u1 - 0.3)^2)/50"])
def test_a_kink_hides_no_bracket(shear):
    """M₁₂ jumps along x₁ while M₁₁ is constant, so M is a Hessian on each side alone."""
    with pytest.raises(ValueError, match=r"the Jacobian jumps at u = \(0.3,"):
        witness(["u1", f"u2 + {shear}"], -1, 1)
    assert witness(["u1", f"u2 + {shear}"], 0.4, 1) is None


@pytest.mark.parametrize(
    "formulas", [["u1 + abs(u1)/2", "u2"], ["(u1 + u2)*(1 + abs(u1 + u2))", "u1 - u2"]]
)
def test_abs_is_harmless_on_separate_variables_or_without_a_kink(formulas):
    assert witness(formulas, -1, 1) is None


def test_the_mirror_step_is_that_of_arctan():
    mapping, matrix = MixedMap(MIXED), np.array([[1, 0.5], [-0.3, 1]])
    u, push = Cube(mapping, -1, 1).u, np.array([[1e-3, -5e-4]])
    exact = np.tan(np.arctan(np.sinh(u)) - push @ matrix) @ matrix.T
    assert mapping.q(mirror_step(mapping, u, push)) == pytest.approx(exact, abs=1e-13)


@pytest.mark.parametrize(
    ("form", "right"),
    [
        (("x", ["atan(x)"], "x*atan(x) - log(1 + x**2)/2"), True),
        (("u", ["2*atan(tanh(u/2))"]), True),
        (("x", ["asinh(x)"]), False),
        (("x", ["atan(x)"], "x*atan(x)"), False),
        (("x", ["Integral(1/(1 + x**2), x)"]), False),
    ],
)
def test_only_right_closed_forms_pass(form, right):
    mapping = MixedMap(["sinh(u1)"])
    assert is_right(mapping, Cube(mapping, -2, 2).u, *form) == right
