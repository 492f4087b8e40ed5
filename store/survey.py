"""Queries across many posts, for forecasts, concerns and track records."""

import json
from collections.abc import Sequence
from typing import NamedTuple

from sqlite_utils import Database

from store.claims import Aside, Status
from store.posts import COLUMNS, Post

_JUDGED = (Status.CONFIRMED, Status.REJECTED)


class Standing(NamedTuple):
    """How a claim has fared."""

    event: int
    status: str
    outdated: bool
    others: int  # its witnesses but one
    against: int  # witnesses of its rival


class Report(NamedTuple):
    """A claim that a source witnessed."""

    platform: str
    source_id: str
    claim: Standing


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
    """Where each of these sources posts. It reads every post."""
    sql = (
        "select source_id, min(platform) from posts where +event = ?"
        " and source_id in (select value from json_each(?)) group by 1"
    )
    return dict(db.execute(sql, [event, json.dumps(source_ids)]).fetchall())


def settled_reports(db: Database, age: int) -> list[Report]:
    """In every event, the reports that were examined by others and are this old, or that a reviewer judged.

    A post that several events hold counts once.
    """
    reports: dict[tuple[str, str], Report] = {}
    for event, analysed_at in db.execute("select id, analysed_at from events order by id").fetchall():
        examined = _examined(db, event)
        judged = [id for id, claim in examined.items() if claim.status in _JUDGED]
        # The plus has it take the posts in the order in which they are stored, and not claim by claim.
        rows = db.execute(
            "select platform, id, source_id, claim from members cross join posts on seq = post"
            " where members.event = ? and role = 'witness' and +claim in (select value from json_each(?))"
            " and original_source is null and source_id != ''"
            " and (at <= ? - ? or claim in (select value from json_each(?)))",
            [event, json.dumps([*examined]), analysed_at, age, json.dumps(judged)],
        )
        reports |= {(platform, id): Report(platform, source, examined[claim]) for platform, id, source, claim in rows}
    return list(reports.values())


def _examined(db: Database, event: int) -> dict[int, Standing]:
    rows = db.execute(
        """
        select id, event, status, aside = ?, max(witnesses - 1, 0),
            coalesce((select witnesses from claims as other where event = claims.event and id = claims.rival), 0)
        from claims where event = ? and merged_into is null
            and (status in (?, ?) or aside not in (?, ?) and (witnesses > 2 or rival != 0))
        """,
        [Aside.OUTDATED, event, *_JUDGED, Aside.MOODY, Aside.OFF_TOPIC],
    )
    return {id: Standing(*standing) for id, *standing in rows}
