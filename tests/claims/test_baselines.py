import numpy as np

import mirrorlab as ml
from mirrorlab.claims.measures.baselines import MISMATCH, learner
from mirrorlab.claims.measures.stacks import by_algorithm, distance_from_omd

X, ETA = 0.5, 0.1
BY_HAND = {
    "omd": X * np.exp(-ETA),
    "ogd": X * (1 - ETA / 2) ** 2,
    "gd": X - ETA,
    "mismatched": X * (1 - ETA) ** 2,  # x = q(√2·u) = u²/2.
}


def test_each_algorithm_and_baseline_takes_the_step_worked_by_hand():
    box, losses = ml.Box(1, 0.01, 1), ml.LinearLosses([[1.0]] * 2)
    played = {name: (*learner(name, ml.Entropy()), ETA) for name in ("omd", "ogd", "gd")}
    played["mismatched"] = "ogd", ml.Entropy(), MISMATCH * ETA
    runs = {
        name: {"run": ml.run(algorithm, geometry, box, losses, eta, start=[X]).drop_vars("eta")}
        for name, (algorithm, geometry, eta) in played.items()
    }
    x = by_algorithm(runs, "run").x.sel(round=2)
    for name, expected in BY_HAND.items():
        np.testing.assert_allclose(x.sel(algorithm=name), expected)
    np.testing.assert_allclose(distance_from_omd(x).sel(algorithm="gd"), BY_HAND["omd"] - X + ETA)
