"""Which post shows each claim, which claims are set aside, and the order of the rest."""

import numpy as np

from bot.arrays import Column, Flags, Floats, Ints, best, first_true, total
from bot.claims.evidence import Scores
from bot.claims.grouping import Grouping
from bot.claims.standing import Standing
from bot.claims.timeline import Fate
from bot.claims.vectors import entries, indicator
from bot.claims.witnesses import Role
from bot.table import Table
from bot.text.details import Changes
from store.claims import Aside

ONE_POST = 190  # characters of a quotation that fit one post on X, beside its status and source
REPEAT, REPEAT_COUNT = 0.34, 0.1  # cosines from which two claims, or two counts of one thing, are one story
COMPARED = 400  # leading claims that are checked for repeats
ON_TOPIC = 0.35  # the least chance of being about an emergency
PUSHED = 6  # pasted copies and new accounts for each witness
SPECIFIC = 6  # uncommon words; more add nothing
# Lower tiers rank first. A claim that is merely unfit to tell comes before one that is no use to know.
_BETTER = {"": 0, Aside.CLIPPED: 0, Aside.UNQUOTABLE: 1, Aside.CONTESTED: 1}
_BETTER |= dict.fromkeys((Aside.REPEAT, Aside.OUTDATED, Aside.CALL), 2)
TIERS = {str(aside): _BETTER.get(aside, 3) for aside in ("", *Aside)}


def quotable(posts: Table, grouping: Grouping) -> Flags:
    plain = (
        posts["whole"] & posts["stands_alone"] & ~posts["reply"] & ~posts["advert"] & (grouping.role == Role.WITNESS)
    )
    return np.asarray(plain & ~posts["private"] | notices(posts))


def notices(posts: Table) -> Flags:
    """Officials' posts that tell something. Their thanks and greetings do not."""
    plain = (posts["neutral"] > 0.5) | ~posts["feels"]
    reports = posts["warns"] | plain & (posts["stands_alone"] | posts["instructs"])
    informs = (
        reports & ~posts["addressed"] | posts["denies"] | posts["negates"] & ~posts["personal"] | (posts["changes"] > 0)
    )
    return np.asarray(posts["official"] & (informs | posts["alert"]) & ~posts["calls"])


def informativeness(posts: Table) -> Floats:
    """How much each post tells, as log-odds: it reads as a report of an emergency, and has many words that matter."""
    neutral, emergency = (posts[field].clip(1e-4, 1 - 1e-4) for field in ("neutral", "emergency"))
    return np.asarray(
        np.log(neutral / (1 - neutral)) + 0.25 * np.log(emergency / (1 - emergency)) + 0.9 * np.log1p(posts["words"])
    )


def shown_posts(posts: Table, grouping: Grouping) -> Ints:
    """For each claim, the place of the post that tells it best: an official's latest notice, if there is one."""
    merit = (
        100 * quotable(posts, grouping)
        + 5 * (~posts["reply"] & (grouping.role == Role.WITNESS))
        - 3 * posts["new_account"]
        + 2 * grouping.typical
        + 0.1 * informativeness(posts)
        + 0.2 * posts["emergency"]
        + 0.5 * posts["newsroom"]
        + 0.1 * posts["cites"]
        - 0.3 * posts["points"]
        + 0.03 * np.minimum(grouping.specific, SPECIFIC)
        - 0.3 * posts["personal"]
        - 0.5 * posts["shouts"]
        - 0.2 * posts["hedges"]
        - 0.2 * (posts["length"] > ONE_POST)
    )
    return best(
        grouping.claim,
        np.where(notices(posts), 1e3 + posts["written_at"] - posts["repost"] / 2, merit),
        grouping.claims,
    )


def importance(posts: Table, grouping: Grouping, standing: Standing, scores: Scores, shown: Ints) -> Floats:
    """How much a reader needs each claim: credible, plainly a report, about harm, and widely noticed."""

    def typical(field: str) -> Floats:
        return np.asarray((grouping.mean(posts[field]) + posts[field][shown]) / 2)

    post = posts.take(shown)
    heeded = (grouping.role <= Role.REPOST) & ~posts["new_account"]
    reach = 1 + grouping.total(heeded) + scores.reactions
    # The latest toll has the fewest posts, and the importance of all the earlier ones.
    overtaken = np.flatnonzero(standing.fate >= Fate.OUTDATED)
    reach += total(standing.rival[overtaken], reach[overtaken], grouping.claims)
    return np.asarray(
        scores.estimate.score.clip(max=4)
        + 4 * typical("neutral")
        + typical("urgent")
        + typical("emergency")
        + 0.3 * np.log(reach)
        + 0.15 * np.minimum(grouping.specific[shown], SPECIFIC)
        + 0.3 * post["newsroom"]
        + 3 * (notices(post) & post["warns"])
        - 0.5 * post["points"]
        - 1.5 * ~post["whole"]
    )


def set_aside(posts: Table, grouping: Grouping, standing: Standing, neutral: Floats, shown: Ints) -> Column:
    """Why each claim is no news, or ""."""
    post = posts.take(shown)
    vouched = notices(post) | (standing.verdict > 0)
    emergency = grouping.mean(posts["emergency"] * ~posts["advert"])
    # Real news is copied too, but with its link.
    pushers = grouping.total(
        ((grouping.role == Role.COPY) & (posts["link_key"] == 0) | posts["new_account"]) & ~posts["repost"]
    )
    from_news = grouping.total(posts["newsroom"]) > 0
    reasons = {
        Aside.REJECTED: standing.verdict < 0,
        Aside.CALL: posts["calls"][shown],
        Aside.FIGURATIVE: posts["figurative"][shown] & ~vouched,
        Aside.OUTDATED: standing.fate == Fate.OUTDATED,
        Aside.CONTESTED: standing.fate > 0,
        Aside.MOODY: (neutral <= 0.5) & ~vouched,
        Aside.OFF_TOPIC: (emergency < ON_TOPIC) & ~(vouched | (posts["warns"] & ~posts["advert"])[shown]),
        Aside.PUSHED: (pushers >= PUSHED * np.maximum(standing.witnesses, 2)) & ~(vouched | from_news),
        Aside.ELSEWHERE: grouping.total(posts["local"]) == 0,
        Aside.CLIPPED: ~(posts["whole"] | posts["reply"] | vouched[grouping.claim])[shown],
        Aside.UNQUOTABLE: ~quotable(posts, grouping)[shown],
    }
    return first_true(reasons, "")


def same_story(
    posts: Table, grouping: Grouping, shown: Ints, left: Ints, right: Ints, cosine: Floats | float = REPEAT
) -> Flags:
    """Whether each left claim would be old news to a reader who had each right one.

    Notices for two places, or of two states, share most of their words and are not the same.
    """
    one, other = posts.take(shown[left][:, None]), posts.take(shown[right])
    ours, theirs = grouping.centres[left], grouping.centres[right]
    here, there = (indicator(grouping.place[shown[side]], ours.shape[1]) for side in (left, right))
    by_term, unnamed = theirs.T.tocsr(), entries(ours, ~grouping.names[ours.indices])
    likeness, names_ours, beside_names = ((rows @ by_term).toarray() for rows in (ours, here, unnamed))
    names_theirs = (ours @ there.T).toarray()
    detailed = (one["changes"] > 0) & (other["changes"] > 0)
    elsewhere = (one["place"] > 0) & (names_ours == 0) & (one["warns"] | (other["place"] > 0) & (names_theirs == 0))
    # A toll is old news beside one that is as high.
    as_high = (one["changes"] == Changes.UPWARD) & (one["value"] <= other["value"])
    same_detail = (one["subject"] == other["subject"]) & ((one["value"] == other["value"]) | as_high)
    is_state = one["changes"] == Changes.FREELY
    beyond_names = beside_names >= REPEAT_COUNT
    by_words = (
        (likeness >= np.reshape(cosine, (-1, 1))) & beyond_names & ~elsewhere & (one["opens"] * other["opens"] >= 0)
    )
    by_count = same_detail & (likeness >= REPEAT_COUNT) & ~elsewhere | by_words & (one["value"] == other["value"])
    return np.asarray(np.where(detailed, np.where(is_state, same_detail, by_count), by_words))


def repeats(posts: Table, grouping: Grouping, shown: Ints, order: Ints) -> Ints:
    """Those of the ranked claims that tell the story of a higher one."""
    top = order[:COMPARED]
    alike, repeated = same_story(posts, grouping, shown, top, top), np.zeros(len(top), bool)
    for place in range(len(top)):
        if not repeated[place]:
            repeated[place + 1 :] |= alike[place + 1 :, place]
    return top[repeated & ~notices(posts.take(shown[top]))]
