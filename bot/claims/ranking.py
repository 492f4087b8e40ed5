"""Which post shows each claim, which claims are set aside, and the order of the rest."""

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Floats, Ints, Rows, best
from bot.claims.evidence import Scores
from bot.claims.grouping import Grouping
from bot.claims.standing import Standing
from bot.claims.witnesses import Role
from store.claims import Aside

ONE_POST = 190  # characters of a quotation that fit one post on X, beside its status and source
REPEAT = 0.3  # the cosine from which two claims are one story to a reader
COMPARED = 400  # leading claims that are checked for repeats


def quotable(posts: Rows, grouping: Grouping) -> Flags:
    plain = posts["whole"] & posts["stands_alone"] & ~posts["reply"] & (grouping.role == Role.WITNESS)
    return np.asarray(plain | posts["official"] & posts["whole"] & (grouping.typical > 0))


def shown_posts(posts: Rows, grouping: Grouping) -> Ints:
    """For each claim, the place of the post that tells it best."""
    merit = (
        100 * quotable(posts, grouping)
        + 10 * posts["official"]
        + 5 * (~posts["reply"] & (grouping.role == Role.WITNESS))
        + 2 * grouping.typical
        + posts["neutral"]
        + 0.4 * posts["newsroom"]
        + 0.1 * posts["cites"]
        - 0.3 * posts["personal"]
        - 0.2 * posts["hedges"]
        - 0.2 * (posts["length"] > ONE_POST)
    )
    return best(grouping.claim, merit, grouping.claims)


def importance(posts: Rows, grouping: Grouping, standing: Standing, scores: Scores, shown: Ints) -> Floats:
    """How much a reader needs each claim: credible, plainly a report, about harm, and widely noticed."""
    size = grouping.total(np.ones(len(posts)))
    plain = (grouping.total(posts["neutral"]) / size + posts["neutral"][shown]) / 2
    urgent = grouping.total(posts["urgent"]) / size
    return np.asarray(scores.estimate.score + 4 * plain + urgent + 0.3 * np.log(size + scores.reactions))


def set_aside(posts: Rows, grouping: Grouping, standing: Standing, neutral: Floats, shown: Ints) -> Rows:
    """Why each claim is no news, or ""."""
    aside = np.full(grouping.claims, "", object)
    aside[~quotable(posts, grouping)[shown]] = Aside.UNQUOTABLE.value
    aside[grouping.total(posts["local"]) == 0] = Aside.ELSEWHERE.value
    aside[standing.rival >= 0] = Aside.CONTESTED.value
    aside[(neutral <= 0.5) & ~posts["official"][shown]] = Aside.MOODY.value
    return aside


def repeats(centres: sparse.csr_array, order: Ints) -> Ints:
    """Those of the ranked claims that tell the story of a higher one."""
    top = centres[order[:COMPARED]]
    alike = (top @ top.T).toarray() >= REPEAT
    repeated = np.zeros(len(alike), bool)
    for place in range(len(alike)):
        if not repeated[place]:
            repeated[place + 1 :] |= alike[place, place + 1 :]
    return order[:COMPARED][repeated]
