import numpy as np
import pytest
import xarray as xr
from hypothesis import given, settings
from hypothesis import strategies as st

import mirrorlab as ml
from mirrorlab.claims.measures.constants import constants
from mirrorlab.experiments.lemma_6 import adversaries
from mirrorlab.experiments.lemma_6.experiment import Lemma6
from mirrorlab.experiments.lemma_6.plot import draw


def checked(perform, domain, geometry="entropy", horizons=(300, 1000, 3000)):
    setting = {"geometry": geometry, "domain": domain}
    check, claims = perform(Lemma6(settings=[setting], horizons=horizons, points=3, seeds=2))
    draw(check).draw_without_rendering()
    return check, list(claims.values())


def test_each_verdict_turns_under_its_control(perform):
    check, claims = checked(
        perform, "filled_simplex(dim=3, floor=0.01)", horizons=[1000, 2000, 3000, 5000, 10_000]
    )
    assert [(claim.finding.verdict, claim.control_finding.verdict) for claim in claims] == [
        ("holds once corrected", "fails"),
        ("holds", "fails"),
    ]
    assert check["control_exponents"].exponent.item() == pytest.approx(0.5, abs=0.05)
    strong = check["sweeps"].sel(sweep="C", point=1)
    assert strong.random.max() < strong.adversarial / 5


def test_the_printed_last_term_holds_until_the_gradients_pass_g(perform):
    check, _ = checked(perform, "box(dim=2, low=0, high=1)", "euclidean")
    ratios = check["last_term"].squeeze()
    assert ratios.printed.sel(gradient_size=slice(1)).max() < 1 < ratios.printed[-1]
    # Alternating gradients cost ηT/2, and at ten times the best η that is 100 times D/η.
    np.testing.assert_allclose(ratios.corrected, 100 / 101, rtol=1e-4)


def test_floor_zero_is_measured_but_outside_the_lemma(perform):
    check, claims = checked(perform, "filled_simplex(dim=3)")
    assert {claim.finding.verdict for claim in claims} == {"assumptions not met"}
    assert np.isfinite(check["sweeps"].adversarial).all()
    assert np.isinf(check["sweeps"].bound).all()


def test_the_euclidean_geometry_attains_the_bound(perform):
    _, (bound, _) = checked(perform, "box(dim=2, low=0, high=1000)", "euclidean")
    assert bound.finding.value == pytest.approx(1, abs=0.01) and bound.finding.verdict.truth


@pytest.mark.parametrize(
    ("floor", "horizons"), [(1e-6, [300, 1000, 3000]), (0.01, [3, 11, 31]), (0.5, [301, 3001])]
)
def test_horizons_that_are_too_short_or_too_few_show_no_rate(perform, floor, horizons):
    _, (_, rate) = checked(perform, f"box(dim=1, low={floor}, high=1)", "log_barrier", horizons)
    assert rate.finding.verdict == "inconclusive"


@settings(max_examples=10)
@given(st.floats(0.01, 0.5), st.floats(1e-9, 1e-7), st.floats(0.1, 1))
def test_the_hold_attains_the_first_term(low, size, eta):
    setting = ml.LogBarrier(), ml.Box(2, low, 1)
    pair = adversaries.steepest_pair(*setting)
    case = xr.Dataset({"eta": ("case", [eta]), "C": size, "T": 100})
    regret = adversaries.regrets(*setting, pair, case, "adversarial").sel(adversary="hold")
    lipschitz = 2**0.5 * (1 - low) / low**2
    assert constants(*setting).lipschitz == pytest.approx(lipschitz)
    assert regret.item() == pytest.approx(0.99 * size * 100 * lipschitz / eta, rel=2e-3)


def test_going_back_moves_by_at_most_its_size_and_never_past_the_start():
    losses = ml.LinearLosses([[3, 4]] * 2 + [[0, 0]] * 4)
    back = ml.Perturbation(0.3, "back")
    x = ml.run(
        "omd", ml.Euclidean(), ml.Box(2, -1, 1), losses, 0.1, record="all", perturbation=back
    ).x
    np.testing.assert_allclose(x, np.outer([0, 0.2, 0.4, 0.1, 0, 0], [-0.6, -0.8]), atol=1e-15)


def test_a_setting_has_the_same_regrets_beside_one_of_another_dimension(perform):
    small, large = (
        {"geometry": "entropy", "domain": f"filled_simplex(dim={dim}, floor=0.01)"}
        for dim in (2, 3)
    )
    alone, together = (
        perform(Lemma6(settings=each, horizons=[31, 101], points=3, seeds=2))[0]["sweeps"]
        for each in ([small], [small, large])
    )
    xr.testing.assert_equal(alone.isel(setting=0, drop=True), together.isel(setting=0, drop=True))
