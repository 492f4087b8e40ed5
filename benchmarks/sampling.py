"""What a budget does to the digests: score.py --live on the posts that X's collector would have bought.

python benchmarks/sampling.py TOOLS

score.py calls this script in place of calmwire, and it thins the archive before replaying it.
"""

import gzip
import json
import os
import shlex
import subprocess
import sys
import tempfile
from bisect import bisect_left, bisect_right
from contextlib import suppress
from pathlib import Path

from quality import LIVE, table

from bot.collect.x import XSearch
from bot.platforms import tweets
from bot.platforms.budget import Use
from bot.platforms.channel import Context
from bot.platforms.trouble import CallError
from bot.platforms.x_api import Page, XApi
from bot.settings import Settings
from store import events
from store.database import connect, trade_durability_for_speed

BUDGETS = (2, 20, 100, 500)


class Archive(XApi):
    """Answers searches from posts in id order, and bills them as X does."""

    posts, now = (), 0

    def page(self, db, method, most_usd, use, query, *, max_results, next_token=None, **bounds):
        self.budget.pay(db, most_usd, use)
        by_id, by_time = {"key": lambda post: int(post.id)}, {"key": lambda post: post.at}
        low = bisect_right(self.posts, int(bounds.get("since_id") or 0), **by_id)
        if "start_time" in bounds:
            low = bisect_left(self.posts, bounds["start_time"].timestamp(), **by_time)
        high = bisect_left(self.posts, self.now, **by_time)
        if until := next_token or bounds.get("until_id"):
            high = bisect_left(self.posts, int(until), **by_id)
        found = self.posts[max(low, high - max_results) : high][::-1]
        authors = len({post.source_id for post in found})
        self.budget.adjust(db, len(found) * self.settings.x_read_usd + authors * self.settings.x_user_usd - most_usd)
        return Page(found, found[-1].id if high - low > max_results else None, 0)


def thin(archive: Path, budget: float, out: Path) -> None:
    """A replay would see a post that filled a gap too early, so only those bought within a digest are kept."""
    with gzip.open(archive, "rt", encoding="utf-8") as file:
        lines = {post: line for line in file for post in tweets.posts_in(tweets.decode(line))}
    settings, db = Settings(daily_budget_usd=budget), connect(out.with_suffix(".db"), create=True)
    trade_durability_for_speed(db)
    os.environ["X_BEARER_TOKEN"], event = "unused", events.use(db, "sample").id
    api = Archive(event, settings, lambda: api.now, writes=False)
    api.posts = sorted(lines, key=lambda post: int(post.id))
    search = XSearch(Context("sample", event, settings, lambda: api.now, lambda: False), "x", api, "", Use.KEYWORDS)
    for now in sorted({post.at // 60 * 60 + 60 * n for post in lines for n in range(1, 11)}):
        api.now = now
        with suppress(CallError):
            search.poll(db, now)
    kept = {id for (id,) in db.execute("select id from posts where checked_at - at <= ?", [settings.digest_every])}
    out.write_text("".join(line for post, line in lines.items() if post.id in kept), encoding="utf-8")
    with Path(os.environ["SAMPLING_COUNTS"]).open("a") as counts:
        print(len(kept), file=counts)


def score(budget: int) -> dict[str, float]:
    with tempfile.NamedTemporaryFile("r") as counts:
        itself = shlex.join([sys.executable, str(Path(__file__).resolve()), str(budget)])
        command = [sys.executable, Path(sys.argv[1], "score.py"), "--live", "--command", itself]
        env = os.environ | {"SAMPLING_COUNTS": counts.name}
        printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True, env=env).stdout
        return json.loads(printed.splitlines()[-1]) | {"thousand_posts": sum(map(int, counts)) / 1000}


if __name__ == "__main__":
    if len(sys.argv) == 2:
        table(["thousand_posts", *LIVE.split()], {f"${budget} a day": score(budget) for budget in BUDGETS})
    else:
        budget, verb, archive, *options = sys.argv[1:]
        with tempfile.TemporaryDirectory() as folder:
            thin(Path(archive), float(budget), sample := Path(folder, "sample.jsonl"))
            sys.exit(subprocess.run([sys.executable, "-m", "cli", verb, sample, *options]).returncode)
