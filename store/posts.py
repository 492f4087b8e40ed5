"""Posts: saving, reading in time order, and searching."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from store.database import Database, insert, writing


class Post(NamedTuple):
    """One message. Times are Unix seconds. `newsroom` and `joined` describe whoever wrote the words."""

    id: str
    at: int
    source_id: str
    source: str
    text: str
    reply_to: str | None = None
    quote_of: str | None = None
    link: str | None = None
    newsroom: bool = False
    joined: int | None = None
    original_id: str | None = None
    original_source_id: str | None = None
    original_source: str | None = None  # set for every repost; the other three only where they are known
    original_at: int | None = None
    platform: str = "x"  # or bluesky, mastodon or rss; empty if an archive does not say
    uri: str | None = None  # on Mastodon, where each server has an id of its own for the same post
    version: str | None = None  # changes with each edit; a later one is longer, or else sorts later
    public: bool | None = True  # False if its writer asks not to be shown off the platform, None if that is unknown
    expires: int | None = None  # an alert's
    caution: str | None = None  # what its collector saw that a person should judge before it is quoted

    @property
    def words(self) -> str:
        """The text without a repost's "RT @name:"."""
        return self.text.partition(": ")[2] if self.original_source else self.text

    @property
    def writer(self) -> str:
        return self.original_source or self.source

    @property
    def accounts(self) -> tuple[str, ...]:
        """The names by which the settings may list its writer. Anyone can give a feed any title."""
        if self.platform == "rss":
            return (self.source_id,)
        writer = self.writer.lower()
        return (writer, self.source_id) if self.platform == "bluesky" and not self.original_source else (writer,)

    @property
    def attested(self) -> bool:
        """Whether the platform vouches for the writer. Anyone can type "RT @CountyOEM:"."""
        return not self.original_source or self.original_id is not None

    @property
    def written_at(self) -> int:
        return self.original_at or self.at


COLUMNS = ", ".join(f"posts.{field}" for field in Post._fields)
NO_TIME = 0  # the `at` of a post from a file that has no times
END_OF_TIME = 1 << 62
BATCH = 20_000  # posts handled at once, which bounds memory
# The index splits at spaces and drops symbols, so it cannot find an emoji, or a word of Thai or Japanese.
_UNINDEXED = re.compile(r"[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]|^[\W_]+$")


def add(db: Database, event: int, posts: Sequence[Post], *, via: str | None = None, now: int = 0) -> int:
    """Store the posts that the event lacks, and say how many those were. The daemon says where and when it got them."""
    with adding(db, event, via=via, now=now) as add_these:
        return add_these(posts)


@contextmanager
def adding(
    db: Database, event: int, *, via: str | None = None, now: int = 0
) -> Iterator[Callable[[Sequence[Post]], int]]:
    """One transaction. Its posts are indexed together at the end, which is three times as fast as by trigger."""

    def add_these(posts: Sequence[Post]) -> int:
        if via:
            # An imported copy would otherwise hide the collected post from the daemon.
            db.executemany("delete from posts where event = ? and id = ? and not live", [(event, p.id) for p in posts])
        return insert(
            db,
            f"insert or ignore into posts (event, live, {', '.join(Post._fields)}, via, checked_at) values {{}}",
            f"({event:d}, {bool(via):d}{', ?' * len(Post._fields)}, {'?, ?' if via else 'null, null'})",
            [(*post, via, now) for post in posts] if via else posts,
        )

    with writing(db, inserts=True):
        before = db.execute("select coalesce(max(seq), 0) from posts").fetchone()[0]
        yield add_these
        db.execute("insert into posts_fts (rowid, text) select seq, text from posts where seq > ?", [before])


def clear(db: Database, event: int) -> None:
    db.execute("delete from posts where event = ?", [event])


def get(db: Database, seqs: Sequence[int]) -> list[Post]:
    """The posts with these seqs, in the same order."""
    sql = f"select {COLUMNS} from json_each(?) cross join posts on seq = value"
    return list(map(Post._make, db.execute(sql, [json.dumps(seqs)])))


def count(db: Database, event: int) -> int:
    return int(db.execute("select count(*) from posts where event = ?", [event]).fetchone()[0])


def span(db: Database, event: int, start: int = -END_OF_TIME, end: int = END_OF_TIME) -> tuple[int, int] | None:
    """The times of the first and last posts, from `start` until just before `end`."""
    sql = "select {}(at) from posts where event = ? and at >= ? and at < ?"  # alone, each is one step in the index
    first, last = (db.execute(sql.format(which), [event, start, end]).fetchone()[0] for which in ("min", "max"))
    return None if first is None else (first, last)


def volume(db: Database, event: int, step: int, since: int = 0) -> dict[int, int]:
    """Posts in each interval that has any, by the interval's start, in time order."""
    sql = "select at - at % ?, count(*) from posts where event = ? and at >= ? group by 1 order by 1"
    return dict(db.execute(sql, [step, event, since]).fetchall())


def nth_latest_time(db: Database, event: int, n: int, before: int, *, live: bool) -> int:
    """The time of the nth post back from `before`, or 0 if there are fewer."""
    sql = "select at from posts where event = ? and at < ? and live >= ? order by at desc limit 1 offset ?"
    row = db.execute(sql, [event, before, live, n - 1]).fetchone()
    return int(row[0]) if row else 0


def seqs_between(db: Database, event: int, start: int, end: int, *, live: bool) -> str:
    """The seqs of the posts from `start` until just before `end`, with commas between: far faster than rows."""
    sql = "select group_concat(seq) from posts where event = ? and at >= ? and at < ? and live >= ?"
    return str(db.execute(sql, [event, start, end, live]).fetchone()[0] or "")


class Choice(NamedTuple):
    """Which posts to list, or which claims: those that have such a post."""

    search: str = ""  # every word is needed
    status: str | None = None
    start: int = -END_OF_TIME
    until: int = END_OF_TIME

    @property
    def words(self) -> str:
        """The query for the search index."""
        return _phrases(" ".join(word for word in self.search.split() if not _UNINDEXED.search(word)))

    @property
    def parts(self) -> list[str]:
        """What the index cannot find, and must be looked for in each text."""
        return [word for word in self.search.split() if _UNINDEXED.search(word)]

    def parameters(self, event: int) -> dict[str, object]:
        parts = {f"part{n}": part for n, part in enumerate(self.parts)}
        return self._asdict() | {"event": event, "words": self.words} | parts

    def clauses(self) -> str:
        """The `from` and `where` that give the posts."""
        tables = "posts_fts(:words) cross join posts on seq = posts_fts.rowid" if self.words else "posts"
        parts = "".join(f" and instr(posts.text, :part{n})" for n in range(len(self.parts)))
        return f"from {tables} where posts.event = :event and at >= :start and at < :until{parts}"

    def seqs(self) -> str:
        """A query for the posts' seqs. If the index is enough it reads no post, and so gives other events' too."""
        if self.words and not self.parts and (self.start, self.until) == (-END_OF_TIME, END_OF_TIME):
            return "select rowid as seq from posts_fts(:words)"
        return f"select seq {self.clauses()}"


EVERYTHING = Choice()
_NEWEST_FIRST = "order by at desc, length(id) desc, id desc"


def is_common(db: Database, choice: Choice, matches: int) -> bool:
    """Whether the search index alone shows that more than so many posts have the words."""
    sql = "select 1 from posts_fts(?) limit 1 offset ?"
    return bool(choice.words and not choice.parts and db.execute(sql, [choice.words, matches]).fetchone())


def newest(db: Database, event: int, choice: Choice, among: Sequence[int] | None = None) -> Iterator[Post]:
    """Newest first, read only as far as they are wanted. `among` are the seqs to keep to."""
    chosen = choice.clauses() + ("" if among is None else " and seq in (select value from json_each(:among))")
    names = choice.parameters(event) | {"among": json.dumps(among)}
    return map(Post._make, db.execute(f"select {COLUMNS} {chosen} {_NEWEST_FIRST}", names))


def latest(db: Database, event: int, limit: int | None, choice: Choice = EVERYTHING) -> Iterator[Post]:
    """The newest posts, oldest first."""
    chosen = choice.clauses()
    if limit and is_common(db, choice, 100 * limit):
        low, high = _seqs_of_latest(db, event, limit, choice)
        chosen += f" and posts_fts.rowid between {low:d} and {high:d}"
    sql = f"select * from (select {COLUMNS} {chosen} {_NEWEST_FIRST} limit :limit) order by at, length(id), id"
    return map(Post._make, db.execute(sql, choice.parameters(event) | {"limit": limit or -1}))


def _seqs_of_latest(db: Database, event: int, limit: int, choice: Choice) -> tuple[int, int]:
    """Two seqs that the newest matches lie between, so that the other matches need not be read.

    Any `limit` matches show how old the newest can be at most. Files tend to run in time order, one way or the
    other, so the first or the last stored are the best to go by.
    """
    since = choice.start
    for way in ("asc", "desc"):
        sql = f"select at {choice.clauses()} order by posts_fts.rowid {way} limit {limit:d}"
        if len(times := [at for (at,) in db.execute(sql, choice.parameters(event))]) == limit:
            since = max(since, min(times))
    sql = "select coalesce(min(seq), 0), coalesce(max(seq), 0) from posts where event = ? and at >= ? and at < ?"
    low, high = db.execute(sql, [event, since, choice.until]).fetchone()
    return low, high


def said_before(db: Database, event: int, words: str, before: int) -> bool:
    """Whether some post from before that time has all the words."""
    sql = "select 1 from posts_fts(?) cross join posts on seq = posts_fts.rowid where event = ? and at < ?"
    return bool(words.strip("\0 ") and db.execute(sql, [_phrases(words), event, before]).fetchone())


def times_of(db: Database, event: int, accounts: Sequence[str]) -> list[int]:
    """When these accounts, named in lower case, posted or were first reposted."""
    sql = (
        "select min(at) from posts where event = ? and lower(coalesce(original_source, source)) in"
        " (select value from json_each(?)) group by coalesce(original_id, id)"
    )
    return [row[0] for row in db.execute(sql, [event, json.dumps(accounts)])] if accounts else []


def _phrases(words: str) -> str:
    """Quoted, each word is text to FTS5 and never its query syntax."""
    return " ".join('"{}"'.format(word.replace('"', '""')) for word in words.replace("\0", " ").split())
