import pickle

import mpmath
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mirrorlab.formulas.bisection import boundary
from mirrorlab.formulas.calculus import derivative
from mirrorlab.formulas.expression import FUNCTIONS, function_of
from mirrorlab.formulas.parser import parse


def read(text, **parameters):
    return parse([text], ["u"], parameters)[0]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("u^2/4", 2.25),
        ("-u^2", -9),
        ("2^u^2", 512),
        ("2*u**2 + 1", 19),
        ("u^-1*6", 2),
        ("1 - u - 2", -4),
        ("18/u/2", 3),
        ("2*-u", -6),
        ("\t−u × 1e-1\n", -0.3),
        ("ln(e^u) + arctan(0*u) + cos(pi)", 2),
    ],
)
def test_precedence_and_spellings(text, value):
    assert function_of("u", read(text))(3.0) == pytest.approx(value, rel=1e-15)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "at its end: a value is missing"),
        ("2u", r"character 2: unexpected 'u'; write products with \*"),
        ("(u + 1", r"'\)' is missing"),
        ("u + 1)", "character 6"),
        ("sinh u", "parentheses"),
        ("foo(u)", "unknown function 'foo'"),
        ("k*u", "character 1: 'k' is no variable"),
        ("u.real", "character 2"),
        ("u # note", "character 3"),
        ("__import__('os')", "unknown function"),
        ("u + 9**9**9", "too large"),
        ("u^9^9", "exponent is too large"),
        ("1e999*u", "too large"),
        ("u + log(-1)", "not a real number"),
        ("u/(1 - 1)", "division by zero"),
        ("(" * 200 + "u" + ")" * 200, "nested"),
        ("-" * 400 + "u", "nested"),
        ("+".join(["u"] * 200), "deep"),
        ("u+" * 10**6, "too long"),
        (3, "must be text"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_formulas_are_refused_with_the_place(text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_parameters():
    assert read("k*u + β", k=2, β="0.5") is read("2*u + .5")
    for parameters, message in [
        ({"k": 1, "j": 2}, "'j' does not appear"),
        ({"k": np.nan}, "parameter k must be finite"),
        ({"k": 1, "u": 1}, "cannot name a parameter"),
    ]:
        with pytest.raises(ValueError, match=message):
            read("k*u", **parameters)


def test_a_stored_expression_is_the_same_one():
    assert pickle.loads(pickle.dumps(read("sinh(u)/2"))) is read("sinh(u)/2")


@given(st.lists(st.sampled_from([*"u2.e()+-*/^ ,'[", "sin", "**", "9e9"]), max_size=12))
def test_any_text_is_read_or_refused(tokens):
    try:
        expression = read("".join(tokens))
    except ValueError as error:
        assert "formula" in str(error)
    else:
        assert function_of("u", derivative(expression, "u"))(np.ones(3)).shape == (3,)


@pytest.mark.parametrize("name", FUNCTIONS)
def test_two_derivatives_match_mpmath(name):
    at, function = 1.3 if name == "acosh" else 0.6, getattr(mpmath, name, mpmath.fabs)
    expression = read(f"(2 + {name}(u^2))^u/(1 + u)")
    for order in range(3):
        exact = mpmath.diff(lambda u: (2 + function(u * u)) ** u / (1 + u), at, order)
        assert function_of("u", expression)(at) == pytest.approx(float(exact), rel=1e-11)
        expression = derivative(expression, "u")


@given(st.floats(-1e300, 1e300, allow_subnormal=False))
def test_bisection_ends_on_neighbouring_floats(root):
    below, above = boundary(lambda t: t < root, -1e308, 1e308)
    assert (below[0], above[0]) == (np.nextafter(root, -np.inf), root)
