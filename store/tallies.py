"""How many analysed posts each source has. A running count, as adding them up takes seconds in a large event."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from store.database import Database

# A source's row of `tallies`, from `members` and `posts`.
_WITNESS = "role = 'witness' and original_source is null"
SUMS = f"source_id, source, count(*) as posts, sum({_WITNESS}) as witnessed"


def count(db: Database, event: int, seqs: Sequence[int], sign: int) -> None:
    """Add those of the posts that are members, or with a sign of -1 take them away.

    `reports` only grows: it has the seq, after a comma, of each post that was ever a witness. It stands in for an index
    of posts by source, which would slow every import.
    """
    db.execute(
        f"""
        insert into tallies select :event, source_id, source, :sign * posts, :sign * witnessed, reports from (
            select {SUMS}, coalesce(',' || group_concat(seq) filter (where :sign > 0 and {_WITNESS}), '') as reports
            from json_each(:seqs)
            cross join members on members.event = :event and post = value cross join posts on seq = post
            group by source_id)
        where true on conflict do update set posts = posts + excluded.posts, witnessed = witnessed + excluded.witnessed,
            reports = reports || excluded.reports, source = iif(:sign > 0, excluded.source, source)
        """,
        {"event": event, "seqs": json.dumps(seqs), "sign": sign},
    )


@contextmanager
def kept(db: Database, event: int, seqs: Sequence[int]) -> Iterator[None]:
    """For a change that makes members of these posts, or alters whether they are witnesses."""
    count(db, event, seqs, -1)
    yield
    count(db, event, seqs, 1)


def places_of_known(db: Database, event: int, source_ids: Sequence[str]) -> list[int]:
    """Which of these sources still have an analysed post."""
    sql = "select key from json_each(?) cross join tallies on event = ? and source_id = value"
    return [place for (place,) in db.execute(sql, [json.dumps(source_ids), event])]
