import itertools

import numpy as np
import pytest
import xarray as xr
from hypothesis import given
from hypothesis import strategies as st

from mirrorlab.claims.measures.one_step import GapSearch, projects, worst_probes
from mirrorlab.claims.measures.orders import judge_order
from mirrorlab.domains.balls import FilledSimplex, PositiveBall, Simplex
from mirrorlab.domains.boxes import Box
from mirrorlab.geometry.entropy import Entropy
from mirrorlab.geometry.log_barrier import LogBarrier
from mirrorlab.geometry.tempered import Tempered
from mirrorlab.learners.single_step import step

SEARCH = GapSearch()
SETTINGS = {
    "entropy": lambda dim: (Entropy(), FilledSimplex(dim, 0.01)),
    "log barrier": lambda dim: (LogBarrier(), Box(dim, 0.01, 1)),
    "tempered": lambda dim: (Tempered(0.5), PositiveBall(dim, 2, 0.01)),
    "tempered at floor 0": lambda dim: (Tempered(0.25), PositiveBall(dim, 2)),
}


def gap(geometry, domain, x, gradient, eta):
    omd, ogd = (step(name, geometry, domain, x, gradient, eta) for name in ("omd", "ogd"))
    return np.linalg.norm(omd - ogd, axis=-1)


def widest(geometry, domain, kind="any"):
    probes = SEARCH.probes(geometry, domain, [kind], seed=0).isel(steps=0)
    assert np.linalg.norm(probes.gradient, axis=-1).max() <= 1 + 1e-12
    return probes.eta.copy(data=gap(geometry, domain, probes.x, probes.gradient, probes.eta))


def dense_grid(domain, eta):
    """Points and gradients, crowded within O(η) of the bounds and of a curved edge."""
    low, high = domain.bounds
    # In one dimension the gap can hide where only one step is projected: within η² of a full step.
    fine = np.append(np.arange(3000) / 2e3, 1 + eta * np.linspace(-1, 1, 201))
    near = eta * np.append(0, np.geomspace(1e-3, 3, 7) if domain.dim > 1 else fine)
    side = np.concatenate([low + near, high - near, np.linspace(low, high, 12)]).clip(low, high)
    if domain.dim == 1:
        points, gradients = side[:, None], np.linspace(-1, 1, 11)[:, None]
    else:
        points = np.array(list(itertools.combinations_with_replacement(side, 2)))
        if rule := domain.constraint:
            first = side[side**rule.p <= 0.5]
            edge = [np.transpose([first, (1 - first**rule.p) ** (1 / rule.p) - d]) for d in near]
            points = np.vstack([points, *edge])
            points = points[
                ((points**rule.p).sum(axis=1) <= 1 + 1e-15) & (points >= low).all(axis=1)
            ]
        angles = np.linspace(0, 2 * np.pi, 72, endpoint=False)
        circle = np.transpose([np.cos(angles), np.sin(angles)])
        gradients = np.vstack([circle, circle[::3] / 2])
    return np.repeat(points, len(gradients), axis=0), np.tile(gradients, (len(points), 1))


@pytest.mark.parametrize("dim", [1, 2])
@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *itertools.product(["entropy", "log barrier", "tempered"], ["projected", "unprojected"]),
        *itertools.product(SETTINGS, ["any"]),
    ],
)
def test_the_search_reaches_99_percent_of_a_dense_grid(name, dim, kind):
    geometry, domain = SETTINGS[name](dim)
    found = widest(geometry, domain, kind)
    for eta in (1e-3, 1e-2, 1e-1):
        x, gradient = dense_grid(domain, eta)
        acts = projects(geometry, domain, x, gradient, np.full(len(x), eta))
        kept = {"projected": acts, "unprojected": ~acts, "any": slice(None)}[kind]
        on_grid = gap(geometry, domain, x[kept], gradient[kept], eta).max()
        assert on_grid > 1e-3 * eta**2
        assert found.sel(eta=eta) >= 0.99 * on_grid


@pytest.mark.parametrize("dim", [1, 100])
def test_the_log_barrier_s_worst_gap_is_the_closed_form_in_any_dimension(dim):
    # From x = 1, g = 1 gives 1/(1 + η) and exp(−η); g = −1 gives as much, to second order.
    found = widest(LogBarrier(), Box(dim, 0.01, 1)).sel(eta=slice(1e-3))
    np.testing.assert_allclose(found, 1 / (1 + found.eta) - np.exp(-found.eta), rtol=0.01)


def test_the_search_keeps_off_a_bound_that_q_never_reaches():
    found = widest(LogBarrier(), Box(2, 0, 1)).sel(eta=1e-3)
    assert found == pytest.approx(0.5e-6, rel=0.01)


def test_a_kind_of_step_that_does_not_exist_gets_no_gradient():
    probes = worst_probes(Entropy(), Simplex(2), np.array([0.1]), "unprojected", 1, 3, 0)
    assert not probes.gradient.any()


@given(st.floats(0.02, 0.45), st.floats(0.02, 0.45), st.floats(-1.9, 1.9), st.floats(-1.9, 1.9))
def test_projects_agrees_with_the_entropy_s_closed_forms(x1, x2, g1, g2):
    x, gradient = np.array([[x1, x2]]), np.array([[g1, g2]])
    free = [x * np.exp(-gradient), x * (1 - gradient / 2) ** 2]
    leaves = any(y.min() < 0.01 or y.sum() > 1 for y in free)
    assert projects(Entropy(), FilledSimplex(2, 0.01), x, gradient, np.ones(1))[0] == leaves


def test_the_control_is_gradient_descent_on_a_rescaled_parameter():
    probes = SEARCH.probes(Entropy(), Box(1, 0.01, 1), ["mismatched"], seed=0)
    u = np.sqrt(2 * probes.x)  # x = q(√2·u) = u²/2.
    by_hand = ((u - probes.eta * u * probes.gradient) ** 2 / 2).clip(0.01, 1)
    omd = (probes.x * np.exp(-probes.eta * probes.gradient)).clip(0.01, 1)
    np.testing.assert_allclose(probes.gap, abs(omd - by_hand).squeeze("coordinate"))


def test_the_fit_leaves_out_large_steps_and_gives_no_gap_an_infinite_exponent():
    eta = SEARCH.eta
    rows = xr.DataArray([np.minimum(eta, 0.01) ** 1.7, 0 * eta], {"row": [0, 1], "eta": eta})
    assert SEARCH.fit(rows).exponent.values.tolist() == [1.7, np.inf]


@pytest.mark.parametrize(
    ("exponent", "uncertainty", "met", "verdict"),
    [
        (2.0, 0.01, True, "loose"),
        (1.5, 0.01, False, "holds"),
        (1.5, 0.2, True, "inconclusive"),
        (1.0, 0.2, True, "fails"),
        (1.0, 0.2, False, "assumptions not met"),
    ],
)
def test_the_lowest_exponent_is_judged_by_its_interval(exponent, uncertainty, met, verdict):
    rows = {"exponent": [3, exponent, np.inf], "uncertainty": [0, uncertainty, 0]}
    finding = judge_order(xr.Dataset({key: ("row", v) for key, v in rows.items()}), 1.5, met)
    assert (finding.value, finding.verdict) == (exponent, verdict)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [({"smallest_eta": 1}, "below largest_eta"), ({"fit_up_to": 1e-5}, "three")],
)
def test_step_sizes_that_cannot_be_fitted_are_refused(fields, cause):
    with pytest.raises(ValueError, match=cause):
        GapSearch(**fields)
