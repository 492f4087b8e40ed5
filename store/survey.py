"""Queries across many posts, for forecasts, concerns and track records."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlite_utils import Database

from store.claims import Aside, Status
from store.posts import COLUMNS, Post


class Report(NamedTuple):
    """A claim that a source witnessed, as it now stands."""

    source: tuple[str, str]  # the platform, and its id for the account
    event: int
    status: str
    outdated: bool
    others: int  # other witnesses
    against: int  # witnesses of its rival


def volume(
    db: Database, event: int, start: int, end: int, step: float, claim: int | None = None, platform: str | None = None
) -> dict[int, int]:
    """The posts in each step from `start`, of the event, one claim or one platform."""
    names = {"event": event, "start": start, "end": end, "step": step, "claim": claim, "platform": platform}
    posts = (
        "posts where"
        if claim is None
        else "members indexed by members_by_claim cross join posts on seq = post"
        " where members.event = :event and claim = :claim and"
    )
    sql = (
        f"select cast((at - :start) / :step as integer), count(*) from {posts} posts.event = :event"
        f" and at >= :start and at < :end {'and platform = :platform' if platform else ''} group by 1"
    )
    return dict(db.execute(sql, names).fetchall())


def platform_volume(db: Database, event: int, start: int, end: int) -> dict[str, int]:
    """How many posts of that time each platform brought."""
    sql = "select platform, count(*) from posts where event = ? and at >= ? and at < ? group by 1"
    return dict(db.execute(sql, [event, start, end]).fetchall())


def voices(db: Database, event: int, since: int, until: int, limit: int) -> list[Post]:
    """The latest analysed posts in their sources' own words, newest first: one for each source in each claim."""
    rows = db.execute(
        f"select claim, {COLUMNS} from posts cross join members on members.event = posts.event and post = seq"
        " where posts.event = ? and at >= ? and at < ? and original_source is null and role != 'figurative'"
        " order by at desc, seq desc limit ?",
        [event, since, until, limit],
    )
    posts: dict[tuple[int, str], Post] = {}
    for claim, *fields in rows:
        post = Post._make(fields)
        posts.setdefault((claim, post.source_id), post)
    return list(posts.values())


def rivals(db: Database, event: int, claim: int, rival: int) -> list[int]:
    """The claims at odds with this one: its rival, and those whose rival is either. The most witnessed come first."""
    sql = (
        "select id from claims where event = :event and merged_into is null and id != :claim"
        " and (id = :rival or rival != 0 and rival in (:claim, :rival)) order by id != :rival, witnesses desc, id"
    )
    return [id for (id,) in db.execute(sql, {"event": event, "claim": claim, "rival": rival})]


def platforms(db: Database, event: int, source_ids: Sequence[str]) -> dict[str, str]:
    sql = (
        "select source_id, min(platform) from posts where event = ?"
        " and source_id in (select value from json_each(?)) group by 1"
    )
    return dict(db.execute(sql, [event, json.dumps(source_ids)]).fetchall())


def settled_reports(db: Database, age: int) -> list[Report]:
    """In every event, the reports that were examined by others and are this old, or that a reviewer judged.

    A post that several events hold counts once.
    """
    rows = db.execute(
        """
        select posts.platform, posts.source_id, posts.id, claims.event, claims.status, claims.aside = :outdated,
            max(claims.witnesses - 1, 0), coalesce(rival.witnesses, 0)
        from events cross join claims on claims.event = events.id
        left join claims as rival on rival.event = claims.event and rival.id = claims.rival
        cross join members indexed by members_by_claim on members.event = claims.event and members.claim = claims.id
        cross join posts on seq = members.post
        where claims.merged_into is null and role = 'witness' and original_source is null and source_id != ''
            and (claims.status in (:confirmed, :rejected) or claims.aside not in (:moody, :off_topic)
                and (claims.witnesses > 2 or claims.rival != 0) and at <= analysed_at - :age)
        order by events.id
        """,
        {
            "age": age,
            "confirmed": Status.CONFIRMED,
            "rejected": Status.REJECTED,
            "outdated": Aside.OUTDATED,
            "moody": Aside.MOODY,
            "off_topic": Aside.OFF_TOPIC,
        },
    )
    return list({(platform, id): Report((platform, source), *rest) for platform, source, id, *rest in rows}.values())
