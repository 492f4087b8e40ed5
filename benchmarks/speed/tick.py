"""Prints the median seconds of a tick that stores NEW posts, lets as many go, and analyses a window of so many."""

import gc
import statistics
import sys
import time
from bisect import bisect_left
from contextlib import closing
from itertools import islice
from pathlib import Path

from bot.engine import Engine
from bot.platforms import tweets
from bot.settings import Settings
from store import events, posts
from store.database import connect, default_path

PER_WINDOW, TICK_S = 40, 600
TICKS, WARMING = 12, 3  # the first few fill the caches that a running daemon has, and are not counted


def main(stream: Path, window: int) -> None:
    gc.set_threshold(200_000)  # as the command does
    new = window // PER_WINDOW
    with stream.open(encoding="utf-8") as file:
        given = [tweets.posts_in(tweets.decode(line))[0] for line in islice(file, window + TICKS * new)]
    times = [post.at for post in given]

    def clock(place: int) -> int:
        """The posts are spread evenly, so that the window keeps its size."""
        return times[0] + place * TICK_S // new

    given = [
        post._replace(at=clock(n), original_at=post.original_at and clock(bisect_left(times, post.original_at)))
        for n, post in enumerate(given)
    ]
    with closing(connect(default_path(), create=True)) as db:
        event = events.use(db, "timed").id
        engine, seconds = Engine(event, Settings(window=PER_WINDOW * TICK_S)), []
        posts.add(db, event, given[:window])
        engine.tick(db, clock(window))
    for start in range(window, len(given), new):
        began = time.perf_counter()
        with closing(connect(default_path())) as db:  # as each of the daemon's rounds does
            posts.add(db, event, given[start : start + new])
            engine.tick(db, clock(start + new))
        seconds.append(time.perf_counter() - began)
    print(statistics.median(seconds[WARMING:]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
