"""Queries across many posts, for forecasts, concerns and track records."""

import json
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from store.claims import Aside, Status
from store.database import Database
from store.posts import COLUMNS, Post

_JUDGED = f"status in ('{Status.CONFIRMED}', '{Status.REJECTED}')"
# The few claims that others have spoken to. SQLite uses their index only where a query repeats its words.
_EXAMINED = "merged_into is null and (witnesses > 2 or rival != 0 or status = 'confirmed' or status = 'rejected')"
_STANDING = f"""
    claims.event, status, aside = '{Aside.OUTDATED}', max(witnesses - 1, 0),
    iif(rival, coalesce((select witnesses from claims as other where event = claims.event and id = claims.rival), 0), 0)
"""
_SETTLED = f"""
    {_EXAMINED}
    and ({_JUDGED} or aside not in ('{Aside.MOODY}', '{Aside.OFF_TOPIC}') and {{at}} <= analysed_at - :age)
"""


class Outcome(NamedTuple):
    """How a claim has fared."""

    event: int
    status: str
    outdated: bool
    others: int  # its witnesses but one
    against: int  # witnesses of its rival


class Witnessed(NamedTuple):
    """A claim that a source witnessed."""

    platform: str
    source_id: str
    claim: Outcome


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
    sql = f"""
        select id from (
            select id, witnesses from claims where event = :event and id = :rival and merged_into is null
            union select id, witnesses from claims indexed by claims_examined
            where event = :event and {_EXAMINED} and rival != 0 and rival in (:claim, :rival))
        where id != :claim order by id != :rival, witnesses desc, id
    """
    return [id for (id,) in db.execute(sql, {"event": event, "claim": claim, "rival": rival})]


def platforms(db: Database, event: int, source_ids: Sequence[str]) -> dict[str, str]:
    """Where each of these sources posts. It reads every post."""
    sql = (
        "select source_id, min(platform) from posts where +event = ?"
        " and source_id in (select value from json_each(?)) group by 1"
    )
    return dict(db.execute(sql, [event, json.dumps(source_ids)]).fetchall())


def settled_reports(db: Database, age: int, source_ids: Sequence[str]) -> list[Witnessed]:
    """In every event, the sources' reports that were examined by others and are this old, or that a reviewer judged.

    A post that several events hold counts once.
    """
    rows = db.execute(
        f"""
        select platform, posts.id, posts.source_id, {_STANDING}
        from events cross join json_each(:sources) as source
        cross join tallies on tallies.event = events.id and tallies.source_id = source.value
        cross join json_each('[0' || reports || ']') as report
        cross join members on members.event = events.id and members.post = report.value
        cross join claims on claims.event = events.id and claims.id = claim cross join posts on seq = members.post
        where role = 'witness' and source.value != '' and {_SETTLED.format(at="at")} order by events.id
        """,
        {"age": age, "sources": json.dumps(source_ids)},
    )
    return list({(its, id): Witnessed(its, source, Outcome(*claim)) for its, id, source, *claim in rows}.values())


def crowd(db: Database, age: int) -> Counter[Outcome]:
    """The witnesses of every event's settled claims, by how those have fared."""
    sql = (
        f"select {_STANDING}, sum(witnesses) from events cross join claims indexed by claims_examined"
        f" on claims.event = events.id where {_SETTLED.format(at='first_at')} group by 1, 2, 3, 4, 5"
    )
    return Counter({Outcome(*claim): witnesses for *claim, witnesses in db.execute(sql, {"age": age})})
