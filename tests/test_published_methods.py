import math

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import vstack
from scipy.special import expit

from bot.truth import em
from bot.truth.em import e_step, m_step, mood_start, msem, regular_em
from bot.truth.reports import Reports
from bot.truth.rivals import sums, truthfinder, voting

# Python 3.13 warns of an open database when it is collected, which may be long after the test that opened it.
pytestmark = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
every_method = pytest.mark.parametrize("method", [msem, regular_em, voting, sums, truthfinder])

# SM: +1 moody, -1 neutral, 0 silent. Source 0 has p = 1/2, q = 1/4; source 1 has p = 1/4, q = 1/2.
WORKED = [
    [1, 1, -1, 0],
    [1, -1, 0, -1],
]


def from_sm(sm):
    sm = np.asarray(sm)
    source, claim = np.nonzero(sm)
    return Reports.from_posts(source, claim, sm[source, claim] > 0, sm.shape)


def stacked(reports):
    return vstack([reports.moody, reports.neutral], format="csr")


def random_sm(seed):
    return np.random.default_rng(seed).choice([1, -1, 0], size=(7, 16), p=[0.2, 0.25, 0.55])


def naive_em(table, rates, steps):
    """The paper's products in plain loops. `rates[u][kind]` is a pair: class 0, class 1."""
    sources, claims = table.shape
    h = 0.5

    def likelihood(k, side):
        product = 1
        for u in range(sources):
            cells = {kind: pair[side] for kind, pair in rates[u].items()}
            product *= max(cells.get(table[u, k], 1 - sum(cells.values())), 1e-12)
        return product

    def posterior():
        joint = [(h * likelihood(k, 0), (1 - h) * likelihood(k, 1)) for k in range(claims)]
        return np.array([yes / (yes + no) for yes, no in joint]), sum(math.log(sum(pair)) for pair in joint)

    y, objective = posterior()
    for _ in range(steps):
        rates = [
            {kind: [w[table[u] == kind].sum() / w.sum() for w in (y, 1 - y)] for kind in rates[u]}
            for u in range(sources)
        ]
        h = y.mean()
        y, objective = posterior()
    bayes = [a * h / (a * h + c * (1 - h)) if a + c else h for a, c in (source[1] for source in rates)]
    return y, bayes, objective


def test_first_post_in_a_claim_sets_the_mood():
    source, claim = np.array([1, 0, 1, 0, 0, 1]), np.array([0, 1, 0, 1, 0, 0])
    moody = np.array([True, False, False, True, True, True])
    reports = Reports.from_posts(source, claim, moody, (2, 3))
    assert_array_equal(reports.moody.toarray(), [[1, 0, 0], [1, 0, 0]])
    assert_array_equal(reports.neutral.toarray(), [[0, 1, 0], [0, 0, 0]])
    assert_array_equal(reports.said.toarray(), [[1, 1, 0], [1, 0, 0]])


def test_cells_stay_distinct_beyond_32_bits():
    source, claim = np.array([0, 65_536], np.int32), np.zeros(2, np.int32)
    assert Reports.from_posts(source, claim, np.ones(2, bool), (65_537, 65_536)).said.sum() == 2


def test_msem_step_by_step():
    reports = from_sm(WORKED)
    observed, start = stacked(reports), mood_start(reports)
    #             a     b     silent    c     d     silent
    # source 0    1/2   1/4   1/4       1/8   1/4   5/8
    # source 1    1/4   1/8   5/8       1/4   1/2   1/4
    assert_allclose(start.rates[0], [[1 / 2, 1 / 8], [1 / 4, 1 / 4]])
    assert_allclose(start.rates[1], [[1 / 4, 1 / 4], [1 / 8, 1 / 2]])

    #            L_moody            L_neutral          y
    # claim 0    1/2 * 1/4 = 4/32   1/8 * 1/4 = 1/32   4/5
    # claim 1    1/2 * 1/8 = 2/32   1/8 * 1/2 = 2/32   1/2
    # claim 2    1/4 * 5/8 = 5/32   1/4 * 1/4 = 2/32   5/7
    # claim 3    1/4 * 1/8 = 1/32   5/8 * 1/2 = 10/32  1/11
    log_odds, objective = e_step(observed, start)
    assert_allclose(expit(log_odds), [4 / 5, 1 / 2, 5 / 7, 1 / 11])
    assert objective == pytest.approx(math.log(5 * 4 * 7 * 11 / 64**4))

    # In 770ths, y is 616, 385, 550, 70 (sum 1621) and 1 - y is 154, 385, 220, 700 (sum 1459).
    # Source 0: a = (616 + 385)/1621, c = (154 + 385)/1459, b = 550/1621, d = 220/1459.
    # Source 1: a = 616/1621, c = 154/1459, b = (385 + 70)/1621, d = (385 + 700)/1459.
    after = m_step(observed, expit(log_odds), kinds=2)
    assert_allclose(after.rates[0], [[1001 / 1621, 539 / 1459], [616 / 1621, 154 / 1459]])
    assert_allclose(after.rates[1], [[550 / 1621, 220 / 1459], [455 / 1621, 1085 / 1459]])
    assert_allclose(after.prior, [1621 / 3080, 1459 / 3080])

    # The prior's odds cancel one of the two denominators. Silence is 70 and 550 over 1621 in a moody
    # claim, 700 and 220 over 1459 in a neutral one.
    odds = np.array([1001 * 616 / (539 * 154), 1001 * 455 / (539 * 1085), 550**2 / 220**2, 70 * 455 / (700 * 1085)])
    assert_allclose(np.exp(e_step(observed, after)[0]), odds * 1459 / 1621)


def test_msem_cut_short_says_so(monkeypatch):
    monkeypatch.setattr(em, "MAX_STEPS", 1)
    estimate = msem(from_sm(WORKED))
    assert not estimate.converged
    # a h / (a h + c (1 - h)) is 1001/(1001 + 539) and 616/(616 + 154).
    assert_allclose(estimate.sensitivity, [0.65, 0.8])


def test_steps_leave_their_arguments_alone():
    reports = from_sm([[1, 1, 1], [-1, 0, 0]])  # rates of 0 and silence below 0 both get clipped
    observed, start, posterior = stacked(reports), mood_start(reports), np.array([0.0, 0.5, 1.0])
    for array in (observed.data, start.rates, start.prior, posterior):
        array.flags.writeable = False
    assert np.isfinite(e_step(observed, start)[0]).all()
    assert np.isfinite(m_step(observed, posterior, kinds=2).rates).all()


@pytest.mark.parametrize("seed", range(5))
def test_msem_matches_plain_loops(seed):
    sm = random_sm(seed)
    estimate = msem(from_sm(sm))
    shares = zip((sm == 1).mean(axis=1), (sm == -1).mean(axis=1), strict=True)
    start = [{1: (p, q / 2), -1: (p / 2, q)} for p, q in shares]
    y, sensitivity, objective = naive_em(sm, start, len(estimate.objective))
    assert_allclose(estimate.neutral, 1 - y, atol=1e-7)
    assert_allclose(estimate.sensitivity, sensitivity, atol=1e-7)
    assert estimate.objective[-1] == pytest.approx(objective)


@pytest.mark.parametrize("seed", range(5))
def test_regular_em_matches_plain_loops_and_gives_msem_its_credibility(seed):
    sm = random_sm(seed)
    plain, with_mood = regular_em(from_sm(sm)), msem(from_sm(sm))
    start = [{1: (i, i / 2)} for i in abs(sm).mean(axis=1)]
    y, reliability, objective = naive_em(abs(sm), start, len(plain.objective))
    assert plain.objective[-1] == pytest.approx(objective)
    for estimate in (plain, with_mood):
        assert_allclose(estimate.credibility, y, atol=1e-7)
        assert_allclose(expit(estimate.score), y, atol=1e-7)
        assert_allclose(estimate.reliability, reliability, atol=1e-7)


def test_regular_em_sensitivity_is_the_mean_moody_share_of_what_a_source_wrote_moodily():
    # Moody shares are 1, 1/3, 0, 0. The last source wrote nothing moody, so it gets their mean.
    estimate = regular_em(from_sm([*WORKED, [0, -1, 0, 0]]))
    assert_allclose(estimate.sensitivity, [2 / 3, 1, 1 / 3])


def test_msem_recovers_planted_parameters():
    rng = np.random.default_rng(0)
    moody = rng.random(4000) < 0.3
    a, d = rng.uniform(0.25, 0.5, (2, 40, 1))
    b, c = rng.uniform(0.02, 0.12, (2, 40, 1))
    draw = rng.random((40, 4000))
    reports = from_sm(np.select([draw < np.where(moody, a, c), draw > 1 - np.where(moody, b, d)], [1, -1]))

    fitted = em.fit(stacked(reports), mood_start(reports))
    assert fitted.converged
    assert_allclose(fitted.parameters.rates, [np.hstack([a, c]), np.hstack([b, d])], atol=0.05)
    assert_allclose(fitted.parameters.prior, [0.3, 0.7], atol=0.02)
    estimate = msem(reports)
    assert np.mean((estimate.neutral <= 0.5) == moody) > 0.99
    assert_allclose(estimate.sensitivity, (0.3 * a / (0.3 * a + 0.7 * c)).ravel(), atol=0.06)


def test_regular_em_recovers_planted_truth():
    rng = np.random.default_rng(0)
    true = rng.random(4000) < 0.6
    i, j = rng.uniform(0.3, 0.6, (40, 1)), rng.uniform(0.02, 0.15, (40, 1))
    estimate = regular_em(from_sm(rng.random((40, 4000)) < np.where(true, i, j)))
    assert np.mean((estimate.credibility > 0.5) == true) > 0.99
    assert_allclose(estimate.reliability, (0.6 * i / (0.6 * i + 0.4 * j)).ravel(), atol=0.04)


@pytest.mark.parametrize("method", [msem, regular_em])
@pytest.mark.parametrize("seed", range(5))
def test_objective_never_falls(method, seed):
    sm = random_sm(seed)
    sm[0] = [1] * 12 + [-1] * 4  # so busy that its starting rates add up to over 1
    objective = method(from_sm(sm)).objective
    assert len(objective) > 1
    assert np.diff(objective).min() > -1e-8


@every_method
@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (2, 3)])
def test_no_reports(method, shape):
    assert_well_formed(method(from_sm(np.zeros(shape))), shape)


@every_method
@pytest.mark.parametrize(
    "sm",
    [[[1]], [[1], [-1]], [[1, 0, -1], [0, 0, 0], [1, 0, 0]]],
    ids=["one report", "ruled out of both classes", "idle source and claim"],
)
def test_degenerate_reports(method, sm):
    assert_well_formed(method(from_sm(sm)), np.shape(sm))


def assert_well_formed(estimate, shape):
    sources, claims = shape
    assert estimate.score.shape == (claims,)
    assert np.isfinite([*estimate.score, *estimate.objective]).all()
    sized = [(estimate.neutral, claims), (estimate.credibility, claims)]
    if estimate.reliability is not None:
        sized += [(estimate.sensitivity, sources), (estimate.reliability, sources)]
    for chances, size in sized:
        assert chances.shape == (size,)
        assert ((chances >= 0) & (chances <= 1)).all()


@every_method
def test_30000_reports_on_one_claim(method):
    sm = np.zeros((30_002, 3))
    sm[:30_000, 0], sm[30_000, 1], sm[30_001, 2] = -1, 1, 1
    estimate = method(from_sm(sm))
    assert_well_formed(estimate, sm.shape)
    assert estimate.score[0] > estimate.score[1:].max()
    assert_allclose(estimate.neutral, [1, 0, 0], atol=1e-6)


@pytest.mark.parametrize("method", [regular_em, voting, sums, truthfinder])
def test_rivals_take_mood_from_the_share_of_neutral_reports(method):
    assert_allclose(method(from_sm([[1, -1, 1, 0], [-1, -1, 0, 0], [1, 0, 0, 0]])).neutral, [1 / 3, 1, 0, 0.5])


def test_voting_counts_sources():
    estimate = voting(from_sm(WORKED))
    assert_array_equal(estimate.score, [2, 2, 1, 1])
    assert_array_equal(estimate.credibility, [1, 1, 0.5, 0.5])


def test_sums_finds_the_leading_eigenvector():
    # SC'SC is [[2, 1], [1, 1]], whose leading eigenvector is (1, (sqrt(5) - 1)/2).
    assert_allclose(sums(from_sm([[1, -1], [1, 0]])).score, [1, 0.6180339887])


def test_sums_still_orders_claims_cut_off_from_the_leader():
    sm = np.repeat(np.eye(3), [30_000, 1, 2], axis=0)
    leader, one_source, two_sources = sums(from_sm(sm)).score
    assert leader > two_sources > one_source > 0


@pytest.mark.parametrize("seed", range(3))
def test_truthfinder_matches_plain_loops(seed):
    said = random_sm(seed) != 0
    trust = [0.9] * len(said)
    for _ in range(100):
        score = [sum(-math.log(1 - trust[u]) for u in np.flatnonzero(column)) for column in said.T]
        confidence = [1 / (1 + math.exp(-0.3 * s)) for s in score]
        trust = [np.mean([confidence[k] for k in np.flatnonzero(row)]) for row in said]
    estimate = truthfinder(from_sm(random_sm(seed)))
    assert estimate.converged
    assert_allclose(estimate.score, score, rtol=1e-4)  # it stops once settled, and the loop above runs on
    assert_allclose(estimate.credibility, confidence, rtol=1e-4)
