import mpmath
import numpy as np
import pytest

import mirrorlab as ml


def exact_u(x, beta):
    return x / mpmath.sqrt(beta) * mpmath.hyp2f1(0.25, 0.5, 1.5, -((mpmath.mpf(x) / beta) ** 2))


@pytest.mark.parametrize("beta", [1e-40, 1e-6, 0.1, 1, 1e8])
@pytest.mark.parametrize("bound", [1, np.inf])
def test_tables_match_the_closed_forms(beta, bound):
    held = ml.Hypentropy(beta)
    tables, sizes = held.on(-bound, bound), np.geomspace(1e-45, min(bound, 1e25), 40)
    x = np.r_[-sizes, sizes]
    u = np.array([float(exact_u(point, beta)) for point in x])
    for computed, exact in [
        (tables.q_inverse(x), u),
        (tables.q(u), x),
        (tables.slope(u, x), held.slope(u, x)),
        (tables.link(x), held.link(x)),
        (tables.inverse_link(held.link(x)), x),
        (tables.dual_slope(held.link(x), x), held.dual_slope(held.link(x), x)),
    ]:
        np.testing.assert_allclose(computed, exact, rtol=2e-13)
    np.testing.assert_allclose(tables.bend(u, x), held.bend(u, x), atol=1e-10 + 1e-14 * beta)
    assert tables.accuracy < 1e-12


@pytest.mark.parametrize("algorithm", ["omd", "ogd"])
def test_an_unconstrained_run_follows_mpmath(algorithm):
    beta, eta, gradients = 0.01, 0.3, np.random.default_rng(0).uniform(-1.5, 0.5, (15, 1))
    losses, x = ml.LinearLosses(gradients), mpmath.mpf(-0.2)
    setting = algorithm, ml.Hypentropy(beta), ml.Unconstrained(1)
    played = ml.run(*setting, losses, eta, start=[-0.2], regret=False)
    for (g,) in gradients[:-1]:
        if algorithm == "omd":
            x = beta * mpmath.sinh(mpmath.asinh(x / beta) - eta * g)
        else:
            u = exact_u(x, beta) - eta * g * mpmath.sqrt(mpmath.hypot(x, beta))
            x = mpmath.findroot(lambda y, u=u: exact_u(y, beta) - u, (x, x + 1e-4))
    assert played.x[-1, 0] == pytest.approx(float(x), rel=1e-12)


@pytest.mark.parametrize("algorithm", ["omd", "ogd"])
@pytest.mark.parametrize("push", [-1, 1])
def test_running_off_the_table_is_divergence(algorithm, push):
    losses = ml.LinearLosses(np.full((300, 1), push))
    with pytest.raises(ml.DivergenceError):
        setting = algorithm, ml.Hypentropy(1), ml.Unconstrained(1)
        ml.run(*setting, losses, 1, start=[0], regret=False)


def test_a_start_off_the_table_is_refused():
    with pytest.raises(ValueError, match="outside Hypentropy"):
        ml.step("ogd", ml.Hypentropy(1), ml.Unconstrained(1), [1e40], [1], 0.1)


@pytest.mark.parametrize("beta", [0, -1, np.nan, np.inf, "wide"])
def test_beta_must_be_positive(beta):
    with pytest.raises(ValueError, match="beta"):
        ml.Hypentropy(beta)
