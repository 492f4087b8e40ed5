"""The claims that a digest tells for the first time."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime

import numpy as np

from bot.claims.ranking import REPEAT, same_story
from bot.digest.desk import Desk
from bot.digest.thresholds import (
    BEYOND_DOUBT,
    DOUBTED,
    FIRM,
    GRAVE,
    ITEMS,
    LEADING,
    NEWSWORTHY,
    OLD_S,
    PLAIN,
    REPEAT_OF_SCRAP,
    SCRAP,
    SUMMARY_ITEMS,
    WAIT_DIGESTS,
    WIDELY_NEWSWORTHY,
)
from bot.settings import Method
from bot.table import Table
from bot.text.details import Changes
from store import history, posts
from store.claims import Claim, Status
from store.items import Item
from store.posts import Post

_DATED_LINK = re.compile(r"/(20\d\d)[/-]?(0[1-9]|1[0-2])[/-]?([0-3]\d)?[/-]")


def tell(desk: Desk, since: int) -> Iterator[Item]:
    """Claims whose best post was written after `since`."""
    analysis, once = desk.analysis, desk.settings.once
    ranked = analysis.ranked
    leading = ranked[analysis.claims["aside"][ranked] == ""][:LEADING]
    told = np.array([place for item in desk.told if (place := desk.place_of(item)) >= 0], int)
    # A scrap beside a story that was told is more likely a piece of it than a new turn.
    cosine = np.where(analysis.claims["witnesses"][leading] < SCRAP, REPEAT_OF_SCRAP, REPEAT)
    alike = same_story(analysis.posts, analysis.grouping, analysis.shown, leading, np.append(leading, told), cosine)
    stale = alike[:, len(leading) :].any(axis=1) | np.isin(analysis.claims["id"][leading], [i.claim for i in desk.told])
    # What has had no new witness for some digests has missed its moment.
    witnessed = analysis.posts["at"] >= desk.fresh_since
    confirmed = analysis.claims["status"][leading] == Status.CONFIRMED
    stale |= (analysis.grouping.among_witnesses(witnessed)[leading] == 0) & ~confirmed
    hedging = analysis.grouping.among_witnesses(analysis.posts["hedges"])
    room = SUMMARY_ITEMS if once else ITEMS
    for n, place in enumerate(leading.tolist()):
        if not room:
            break
        if stale[n] or not _is_ready(desk, claim := desk.claim(place), desk.shown(place), hedging[place]):
            continue
        post = desk.post(claim.post)
        if once or (post.written_at >= since and not _is_recycled(desk, claim, post)):
            yield desk.tell(place, claim.post)
            stale |= alike[:, n]
            room -= 1


def _is_ready(desk: Desk, claim: Claim, post: Table, hedging_witnesses: float) -> bool:
    """A shaky claim waits for more evidence. A lone report of harm waits some digests for anyone to doubt it."""
    if desk.settings.method != Method.pooled:
        return claim.witnesses > 1 or desk.settings.paper
    if claim.status == Status.CONFIRMED:
        return True
    shaky = claim.doubt < -DOUBTED or post["hedges"] or 2 * hedging_witnesses >= claim.witnesses
    if shaky and claim.credibility < BEYOND_DOUBT:
        return False
    gravity = max(post["urgent"] + post["emergency"], NEWSWORTHY * post["warns"])
    # The more sources agree, the less hangs on how one post reads, which matters in languages read less surely.
    wide = claim.status == Status.WIDELY_REPORTED
    if (claim.neutral if wide else post["neutral"]) < PLAIN or gravity < (WIDELY_NEWSWORTHY if wide else NEWSWORTHY):
        return False
    if claim.witnesses > 1 and claim.credibility >= FIRM:
        return True
    # An evacuation order is often reported once, and cannot wait.
    if post["newsroom"] and post["changes"] == Changes.FREELY:
        return True
    waited = desk.settings.once or len(history.of_claim(desk.db, desk.event, claim.id)) > WAIT_DIGESTS
    grounded = post["newsroom"] or post["cites"] or post["warns"] or post["changes"] or claim.witnesses > 1
    return bool(waited and grounded and gravity >= GRAVE and not (post["personal"] or post["new_account"]))


def _is_recycled(desk: Desk, claim: Claim, post: Post) -> bool:
    """Old headlines come round again, long after their first posts have left the window."""
    long_ago = desk.now - max(OLD_S, desk.settings.window)
    if date := _DATED_LINK.search(post.link or ""):
        written = datetime.fromtimestamp(long_ago - OLD_S, UTC)
        if (int(date[1]), int(date[2]), int(date[3] or 31)) < (written.year, written.month, written.day):
            return True
    words = re.findall(r"\w{3,}", re.sub(r"https?:\S+|[@#]\w+|\b(?:via|RT|BREAKING)\b", "", post.words))
    return claim.first_at < long_ago or posts.said_before(desk.db, desk.event, " ".join(words[:12]), long_ago)
