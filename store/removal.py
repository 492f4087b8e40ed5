"""Taking posts and events out of every table."""

import json
from collections.abc import Mapping, Sequence

from store import events, tallies
from store.database import Database, small_cache, writing

_GOING = "(select value from json_each(:seqs))"
_MENDED = ("claims", "items", "history")  # their rows outlive the post that they show
_MEMBERS = "from members indexed by members_by_claim where members.event = :event and members.claim = :claim"


def stand_in(db: Database, event: int, claim: int) -> int:
    """A post that can stand for the claim, a witness if there is one, or else 0."""
    sql = f"select post {_MEMBERS} order by role != 'witness', post desc limit 1"
    row = db.execute(sql, {"event": event, "claim": claim}).fetchone()
    return int(row[0]) if row else 0


def witnesses(db: Database, event: int, claim: int) -> int:
    sql = f"select count(*) {_MEMBERS} and role = 'witness'"
    return int(db.execute(sql, {"event": event, "claim": claim}).fetchone()[0])


def delete(db: Database, event: int, seqs: Sequence[int]) -> None:
    names = {"event": event, "seqs": json.dumps(seqs)}
    db.execute("pragma secure_delete = on")
    tallies.count(db, event, seqs, -1)
    writers = f"(select source_id from posts where seq in {_GOING})"
    db.execute(f"delete from tallies where event = :event and source_id in {writers} and not posts", names)
    db.execute(f"delete from posts where seq in {_GOING}", names)


def unlink(db: Database, event: int, seqs: Sequence[int], same: Mapping[int, int]) -> None:
    """Drop the rows that refer to these posts, or pass them to the new seq of one that says the `same`."""
    with tallies.kept(db, event, list(same.values())):
        for table in _tables(db, "event", "post") - set(_MENDED):
            sql = f"update or ignore [{table}] set post = ? where event = {event:d} and post = ?"
            db.executemany(sql, [(new, old) for old, new in same.items()])
            sql = f"delete from [{table}] where event = :event and post in {_GOING}"
            db.execute(sql, {"event": event, "seqs": json.dumps(seqs)})
    events.revise(db, event)


def mend_claim(db: Database, event: int, claim: int, heirs: Mapping[int, int]) -> None:
    """Recount a claim that lost posts. One with none left keeps its row, merged into 0, so its id is never reused."""
    names = {"event": event, "claim": claim}
    where = "where event = :event and id = :claim"
    if not (shown := stand_in(db, event, claim)):
        db.execute(f"update claims set merged_into = 0, current = 0 {where}", names)
        db.execute("delete from history indexed by history_by_claim where event = :event and claim = :claim", names)
        return
    [post] = db.execute(f"select post from claims {where}", names).fetchone()
    db.execute(
        f"update claims set post = :post, posts = (select count(*) {_MEMBERS}), witnesses = min(witnesses, :left),"
        f" status = iif(status = 'widely reported' and :left < 3, 'reported', status) {where}",
        names | {"post": heirs.get(post, post) or shown, "left": witnesses(db, event, claim)},
    )


def forget_sources(db: Database, event: int, source_ids: Sequence[str]) -> None:
    db.executemany(f"delete from sources where event = {event:d} and source_id = ?", zip(source_ids))


def forget_before(db: Database, event: int, at: int) -> None:
    """Drop what only describes posts that have aged out."""
    names = {"event": event, "at": at}
    with writing(db):
        db.execute("delete from history where event = :event and at < :at", names)
        db.execute("delete from gaps where event = :event and end < :at", names)
        db.execute(
            "delete from claims where event = :event and not current and merged_into is not null and last_at < :at"
            " and id < (select max(id) from claims where event = :event)"
            " and id not in (select claim from history where event = :event)"
            " and id not in (select claim from items where event = :event)",
            names,
        )
        db.execute(
            "delete from sources where event = :event and source_id not in"
            " (select source_id from posts where event = :event)",
            names,
        )


def erase_event(db: Database, event: int) -> None:
    db.execute("pragma secure_delete = on")
    with writing(db):
        db.execute("delete from outbox where item in (select id from items where event = ?)", [event])
        for table in _tables(db, "event"):
            db.execute(f"delete from [{table}] where event = ?", [event])
        db.execute("delete from events where id = ?", [event])


def wipe(db: Database) -> None:
    """Deleted words linger in the search index and the write-ahead log until those are rewritten."""
    db.execute("pragma secure_delete = on")
    with small_cache(db, 1), writing(db):
        db.execute("insert into posts_fts (posts_fts) values ('optimize')")
        db.execute("update events set wiped = revision")
    db.execute("pragma busy_timeout = 2000")  # a reader that stays must not hold up every writer
    db.execute("pragma wal_checkpoint(truncate)")


def compact(db: Database) -> None:
    """Rewrite the file, which drops any copy that a page split left behind."""
    db.execute("vacuum")
    db.execute("pragma wal_checkpoint(truncate)")


def _tables(db: Database, *columns: str) -> set[str]:
    sql = (
        "select tables.name from sqlite_master as tables, pragma_table_info(tables.name) as columns"
        " where tables.type = 'table' and columns.name in (select value from json_each(?)) group by 1"
        " having count(*) = ?"
    )
    return {name for (name,) in db.execute(sql, [json.dumps(columns), len(columns)])}
