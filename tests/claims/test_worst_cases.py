import pytest

import mirrorlab as ml
from mirrorlab.claims.measures.worst_cases import Case, Cases, at_own_step, worst_sequences
from mirrorlab.specs.sequences import restore


@pytest.mark.parametrize("domain", [ml.Box(3, 0.01, 1), ml.FilledSimplex(3, 0.01)], ids=str)
def test_a_stored_sequence_forces_the_regret_that_it_records(domain):
    grid = Cases(lambda rounds: Case(ml.Entropy(), domain, 0.02, rounds), {"horizon": [2000]})
    for stored in worst_sequences({"one": grid}).values():
        replay = ml.run(stored.worst_for, ml.Entropy(), domain, restore(stored), stored.eta)
        assert stored.regret == pytest.approx(float(replay.regret[-1]), rel=1e-10)


@pytest.mark.parametrize("algorithm", ["omd", "ogd"])
@pytest.mark.parametrize("geometry", [ml.Entropy(), ml.Tempered(0.5), ml.LogBarrier()], ids=str)
def test_an_algorithms_own_step_minimizes_its_formula(algorithm, geometry):
    case = at_own_step(algorithm, geometry, ml.Box(2, 1e-3, 1), 10**5)
    beside = [case._replace(eta=case.eta * factor).formula(algorithm) for factor in (0.95, 1.05)]
    assert case.formula(algorithm) < min(beside)
