import numpy as np
import pytest
from scipy.sparse import csr_array

from bot.text.reading import read
from bot.truth import pooled as model
from bot.truth.em import msem
from bot.truth.reports import Reports


def test_one_witness_and_one_report_give_the_values_worked_by_hand():
    estimate = model.pooled(model.Testimony(csr_array([[1.0]]), csr_array([[1.0]]), np.zeros(1)))
    # Moody: 0.55 * 0.9 against 0.45 * 0.1, before the one report nudges the rates.
    # Credible: log-odds of -0.6 + 0.7 ln 2.
    assert estimate.neutral[0] == pytest.approx(0.045 / 0.54, abs=0.01)
    assert estimate.credibility[0] == pytest.approx(0.471, abs=0.005)
    assert estimate.converged


@pytest.mark.parametrize("seed", range(3))
def test_pooling_beats_the_published_method_when_sources_write_twice(seed):
    rng, sources, claims = np.random.default_rng(seed), 3000, 1000
    is_moody = rng.random(claims) < 0.5
    source, claim = np.repeat(np.arange(sources), 2), rng.integers(claims, size=2 * sources)
    written_moody = is_moody[claim] ^ (rng.random(len(claim)) < 0.25)
    reports = Reports.from_posts(source, claim, written_moody, (sources, claims))
    moody = reports.moody + reports.neutral * 1e-9
    ours = model.pooled(model.Testimony(moody, reports.said, np.zeros(claims)))

    def accuracy(estimate):
        return ((estimate.neutral < 0.5) == is_moody).mean()

    assert accuracy(ours) > 0.8
    assert accuracy(ours) > accuracy(msem(reports)) + 0.03


def test_a_source_whose_claims_fall_weighs_less_on_its_next():
    witnessed = np.zeros((2, 22))
    witnessed[0, :11] = witnessed[1, 11:] = 1
    evidence = np.array([-4.0] * 10 + [0] + [2.0] * 10 + [0])
    estimate = model.pooled(model.Testimony(csr_array(witnessed / 2), csr_array(witnessed), evidence))
    assert estimate.reliability[0] < estimate.reliability[1]
    assert estimate.credibility[10] < estimate.credibility[21]


@pytest.mark.parametrize(
    ("mood", "expected"),
    [("learned", [True, True, False]), ("lexicon", [True, True, False]), ("vader", [True, False, False])],
)
def test_each_mood_indicator(mood, expected):
    texts = ["Highway 9 closed north of Oakdale", "Police say 3 dead in factory fire", "So sad, praying for you all"]
    assert (read(texts, mood)[0]["neutral"] > 0.5).tolist() == expected
