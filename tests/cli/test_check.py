import json

import numpy as np
import pytest
from typer.testing import CliRunner

from mirrorlab.cli import app
from mirrorlab.formulas.expression import function_of
from mirrorlab.formulas.parser import parse


def check(*arguments, seconds=0):
    return CliRunner().invoke(app, ["check", *arguments, "--seconds", str(seconds)])


@pytest.mark.parametrize(
    ("formula", "link"),
    [
        ("sinh(u)", np.arctan),
        ("(1 + sin(u))/2", lambda x: np.log(x / (1 - x))),
        ("-tanh(u)", lambda x: x / (2 * (1 - x * x)) + np.arctanh(x) / 2),
    ],
)
def test_closed_forms_are_the_known_links(formula, link):
    report = json.loads(check(formula, "--json", seconds=120).stdout)
    x, (found,) = np.linspace(0.1, 0.9, 9), parse([report["link"]], ["x"], {})
    assert np.ptp(function_of("x", found)(x) - link(x)) < 1e-12
    assert report["regularizer"]


def test_a_mixed_map_has_closed_forms_too():
    result = check("sinh(u1+u2)", "sinh(u1-u2)", seconds=120)
    assert "∇R(x) = (atan(x1)/2, atan(x2)/2)" in result.stdout


@pytest.mark.parametrize(
    "arguments",
    [
        ["u^2/4", "--range", "0", "2"],
        ["u^2/4", "--range", "100", "1e4"],
        ["-exp(-u)"],
        ["u1^k", "--parameter", "k=1.5"],
        ["sinh(u1) + sinh(u2)/2", "sinh(u2) - 0.3*sinh(u1)", "--range", "-2", "2"],
        ["sinh(u1+u2)", "sinh(u1-u2)"],
    ],
)
def test_the_exponent_is_two(arguments):
    result = check(*arguments, "--json")
    assert result.exit_code == 0
    assert json.loads(result.stdout)["exponent"] == pytest.approx(2, abs=0.01)


def test_an_affine_map_has_no_gap():
    assert "agree to rounding" in check("u1 + u2", "3*u2 + 1").stdout


def test_without_time_for_sympy_there_are_values():
    values = json.loads(check("sinh(u)", "--json").stdout)["values"]
    assert np.ptp(values["link"] - np.arctan(values["x"])) < 1e-13
    assert "no closed form found" in check("sinh(u)").stdout


def test_no_comes_with_a_point():
    result = check("u1", "u2 + u1^2", "--range", "-1", "1")
    assert result.exit_code == 1
    assert "not a Hessian at u = (" in result.stdout
    witness = json.loads(check("u1", "u2 + u1^2", "--json").stdout)["witness"]
    assert sorted(witness["derivatives"]) == pytest.approx([-2, 0])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["u^3", "--range", "-1", "1"], "u = 0"),
        (["log(u)", "--range", "-1", "1"], "u = 0"),
        (["u", "--range", "1", "0"], "--range"),
        (["u", "--range", "0", "nan"], "--range"),
        (["9**9**9"], "too large"),
        (["u1*u2"], "not square"),
        (["u1 + u2", "2*u1 + 2*u2"], "singular"),
        (["k*u", "--parameter", "k"], "NAME=VALUE"),
        (["k*u", "--parameter", "k=two"], "parameter k"),
        (["u", "--parameter", "formula=1"], "formula"),
        (["u", "--jsno"], "no such option"),
    ],
)
def test_bad_input_is_one_line_and_status_two(arguments, message):
    result = check(*arguments)
    assert result.exit_code == 2
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
