"""Claims, the posts in them, and the sources' scores."""

import json
from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Any, NamedTuple

from store import tallies
from store.database import Database, insert
from store.posts import COLUMNS, EVERYTHING, Choice, Post, is_common

PAST_TIER = 10  # added for a claim that is in the window only because it was told or judged


class Status(StrEnum):
    WIDELY_REPORTED = "widely reported"
    REPORTED = "reported"
    DISPUTED = "disputed"
    SUPERSEDED = "superseded"
    CONFIRMED = "confirmed"  # these two are a reviewer's word alone
    REJECTED = "rejected"


class Aside(StrEnum):
    """Why a claim is not news."""

    MOODY = "moody"
    CONTESTED = "contested"
    OUTDATED = "outdated"
    REJECTED = "rejected"
    OFF_TOPIC = "off-topic"
    PUSHED = "pushed"
    ELSEWHERE = "elsewhere"
    CLIPPED = "clipped"
    UNQUOTABLE = "unquotable"
    REPEAT = "repeat"
    CALL = "call for help"
    FIGURATIVE = "figurative"


class Claim(NamedTuple):
    """See docs/formats.md for each column."""

    id: int
    post: int
    neutral: float
    credibility: float
    status: str
    rival: int
    witnesses: int
    posts: int
    first_at: int
    last_at: int
    support: float
    authority: float
    doubt: float
    dispute: float
    aside: str
    tier: int
    score: float

    @property
    def fallen(self) -> bool:
        return self.status in (Status.SUPERSEDED, Status.REJECTED)

    @property
    def contested(self) -> bool:
        return self.fallen or self.status == Status.DISPUTED


class Shown(NamedTuple):
    claim: Claim
    post: Post
    current: bool  # has posts in the window


class Source(NamedTuple):
    id: str
    source: str
    posts: int
    witnessed: int
    mood_sensitivity: float | None
    reliability: float | None


_FIELDS = ", ".join(Claim._fields)
_SHOWN = (
    f"select {', '.join(f'claims.{field}' for field in Claim._fields)}, {COLUMNS}, current and tier < {PAST_TIER}"
    " from claims cross join posts on posts.seq = claims.post"
)
_IN_WINDOW = "claims indexed by claims_in_window"
_RANKED = "order by current desc, tier, score desc, claims.id"
# Words that so many posts have are first looked for in the leading claims alone, so many times the number wanted.
_COMMON, _LEADING = 100_000, 4


def clear(db: Database, event: int) -> None:
    for table in ("claims", "members", "sources", "tallies", "history", "verdicts", "flags", "looks"):
        db.execute(f"delete from {table} where event = ?", [event])


def save(db: Database, event: int, claims: Iterable[tuple[Any, ...]]) -> None:
    row = f"({event:d}{', ?' * len(Claim._fields)})"
    insert(db, f"insert or replace into claims (event, {_FIELDS}) values {{}}", row, claims)


def save_members(db: Database, event: int, members: Iterable[tuple[Any, ...]]) -> None:
    """Takes each post's seq, claim and role."""
    statement = "insert into members values {} on conflict do update set claim = excluded.claim, role = excluded.role"
    insert(db, statement, f"({event:d}, ?, ?, ?)", members)


def save_sources(db: Database, event: int, sources: Iterable[tuple[Any, ...]]) -> None:
    """Takes each source's id, mood sensitivity and reliability."""
    insert(db, "insert or replace into sources values {}", f"({event:d}, ?, ?, ?)", sources)


def retire(db: Database, event: int, ids: Iterable[int]) -> None:
    db.executemany(f"update claims set current = 0 where event = {event:d} and id = ?", zip(ids))


def merge(db: Database, event: int, heirs_and_ids: list[tuple[int, int]]) -> None:
    where = f"where event = {event:d}"
    db.executemany(f"update claims set current = 0, merged_into = ? {where} and id = ?", heirs_and_ids)
    db.executemany(f"update members indexed by members_by_claim set claim = ? {where} and claim = ?", heirs_and_ids)


def last_id(db: Database, event: int) -> int:
    return int(db.execute("select coalesce(max(id), 0) from claims where event = ?", [event]).fetchone()[0])


def current(db: Database, event: int) -> list[tuple[Any, ...]]:
    return db.execute(f"select {_FIELDS} from {_IN_WINDOW} where event = ? and current", [event]).fetchall()


def current_members(db: Database, event: int) -> list[tuple[int, int, str]]:
    return db.execute(
        f"select members.post, claim, role from {_IN_WINDOW} cross join members indexed by members_by_claim"
        " on members.event = claims.event and claim = id where claims.event = ? and current",
        [event],
    ).fetchall()


def count(db: Database, event: int) -> int:
    sql = "select count(*) from claims where event = ? and merged_into is null"
    return int(db.execute(sql, [event]).fetchone()[0])


def ranked(
    db: Database, event: int, limit: int | None, choice: Choice = EVERYTHING, *, across_windows: bool = False
) -> list[Shown]:
    """The window's claims in rank order, then those that have left it; or all by their last score."""
    names = choice.parameters(event) | {"limit": limit or -1}
    order = f"order by tier % {PAST_TIER}, score desc, claims.id" if across_windows else _RANKED
    eligible = (
        "event = :event and merged_into is null and status = coalesce(:status, status)"
        " and last_at >= :start and first_at < :until"
    )

    def top(ids: str) -> list[Shown]:
        sql = f"{_SHOWN} where claims.event = :event and claims.id in ({ids} {order} limit :limit) {order}"
        return list(map(_shown, db.execute(sql, names)))

    def having(seqs: str) -> str:
        return f"{every} and id in (select claim from ({seqs}) cross join members on event = :event and post = seq)"

    # A long event has many times more claims than its window, and those rank last. So a short list looks there first.
    every = f"select id from claims where {eligible}"
    first = every if across_windows else f"select id from {_IN_WINDOW} where {eligible} and current"
    if limit and not choice.search and len(found := top(first)) == limit:
        return found
    if limit and is_common(db, choice, _COMMON):
        leading = f"{first} {order} limit {_LEADING} * :limit"
        theirs = f"select post from members indexed by members_by_claim where event = :event and claim in ({leading})"
        # The plus makes it one pass over the search index, and not a search for each post.
        if len(found := top(having(f"select seq from ({choice.seqs()}) where +seq in ({theirs})"))) == limit:
            return found
    return top(having(choice.seqs()) if choice.search else every)


def holding(db: Database, event: int, seqs: Sequence[int]) -> dict[int, tuple[int, str]]:
    """Each analysed post's claim and role."""
    sql = "select post, claim, role from members where event = ? and post in (select value from json_each(?))"
    return {post: (claim, role) for post, claim, role in db.execute(sql, [event, json.dumps(seqs)])}


def get(db: Database, event: int, claim: int) -> Shown | None:
    """The claim, or the one that it was merged into."""
    while row := db.execute("select merged_into from claims where event = ? and id = ?", [event, claim]).fetchone():
        if row[0] is None:
            return _shown(db.execute(f"{_SHOWN} where claims.event = ? and claims.id = ?", [event, claim]).fetchone())
        claim = row[0]
    return None


def rank(db: Database, event: int, claim: Claim) -> int:
    """The place of a current claim, counting from one."""
    sql = f"select count(*) from {_IN_WINDOW} where event = ? and current and (tier, -score, id) <= (?, ?, ?)"
    return int(db.execute(sql, [event, claim.tier, -claim.score, claim.id]).fetchone()[0])


_MEMBERS = "from members indexed by members_by_claim cross join posts on seq = post where members.event = ?"
_IN_ORDER = "order by at, length(id), id"


def members(db: Database, event: int, claim: int, limit: int, role: str | None = None) -> list[Post]:
    """The claim's earliest posts, in any role or in one."""
    sql = f"select {COLUMNS} {_MEMBERS} and claim = ? and role = coalesce(?, role) {_IN_ORDER} limit ?"
    return list(map(Post._make, db.execute(sql, [event, claim, role, limit])))


def post_ids(db: Database, event: int, claim: int, before: int) -> list[str]:
    sql = f"select id {_MEMBERS} and claim = ? and at < ? {_IN_ORDER}"
    return [row[0] for row in db.execute(sql, [event, claim, before])]


def seqs(db: Database, event: int, claim: int) -> dict[str, int]:
    """The seq of each of the claim's posts, by its id."""
    return dict(db.execute(f"select id, seq {_MEMBERS} and claim = ?", [event, claim]).fetchall())


def roles(db: Database, event: int, claim: int) -> dict[str, int]:
    """How many of the claim's posts have each role."""
    return dict(db.execute(f"select role, count(*) {_MEMBERS} and claim = ? group by role", [event, claim]).fetchall())


def sources(db: Database, event: int, limit: int | None, choice: Choice = EVERYTHING) -> list[Source]:
    """Sources, by the number of claims that they are a witness of."""
    counted = "select source_id, source, posts, witnessed from tallies where event = :event"
    if (choice.start, choice.until) != (EVERYTHING.start, EVERYTHING.until):
        counted = (
            f"select {tallies.SUMS} from members cross join posts on seq = post"
            " where members.event = :event and at >= :start and at < :until group by source_id"
        )
    elif limit:
        leading = f"{counted} and witnessed > 2"  # these few have an index
        if db.execute(f"{leading} limit 1 offset {limit - 1:d}", {"event": event}).fetchone():
            counted = leading
    rows = db.execute(
        f"""
        select top.*, sensitivity, reliability
        from ({counted} order by witnessed desc, posts desc, source_id limit :limit) as top
        left join sources on event = :event and sources.source_id = top.source_id
        order by witnessed desc, posts desc, top.source_id
        """,
        {"event": event, "limit": limit or -1, "start": choice.start, "until": choice.until},
    )
    return list(map(Source._make, rows))


def _shown(row: tuple[Any, ...]) -> Shown:
    split = len(Claim._fields)
    return Shown(Claim._make(row[:split]), Post._make(row[split:-1]), bool(row[-1]))
