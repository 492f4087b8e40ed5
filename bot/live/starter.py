"""Adds a new event to the settings file."""

import json
import os
import re
from collections.abc import Sequence

from bot import config, settings
from bot.collect.x_query import query
from bot.files import read_text
from store.errors import CalmwireError
from store.events import check_name

TEMPLATE = """[events.{name}]
keywords = {keywords}
# collect = ["bluesky"]          # also "mastodon", "x"; unless set, X if X_BEARER_TOKEN is, and else Bluesky
# official = ["@county.bsky.social"]  # accounts or feeds whose word is enough, followed even without a keyword
# feeds = ["https://example.org/rss"]  # news feeds, read for the keywords
# timezone = "America/Chicago"   # for the times in items; UTC unless set
# publish = ["bluesky"]          # also "mastodon", "x", "apprise"; nothing is posted until you name one
# review = true                  # each item waits for `calmwire review`
# daily_budget_usd = 20          # X charges per post; a quarter may go at once, and the rest accrues evenly
# poll = "1m"                    # durations take s, m, h or d
# window = "6h"                  # how far back posts are analysed together
# digest_every = "10m"
# since = "2027-01-02 06:00"     # ignore anything written earlier
# retention = "30d"              # then delete collected posts; unless set, they are kept
# places = ["Millbrook"]         # tell only claims that name one of these
# exclude = ["giveaway"]         # ignore posts with these words
# mute = ["@spam_account"]       # ignore these accounts
"""


def add_event(name: str, keywords: Sequence[str]) -> settings.Settings:
    path = config.config_path()
    text = read_text(path)
    if name in config.parse(text):
        raise CalmwireError(f"{path} already has an event {name!r}. Edit it there, or choose another name.")
    check_name(name)
    key = name if re.fullmatch(r"[\w-]+", name, re.ASCII) else json.dumps(name, ensure_ascii=False)
    event = TEMPLATE.format(name=key, keywords=json.dumps(list(keywords), ensure_ascii=False))
    text = (text.rstrip() + "\n\n" + event).lstrip()
    added = config.parse(text)[name]
    if "x" in added.collect:
        query(keywords)
    path.write_bytes(text.encode().replace(b"\n", os.linesep.encode()))
    return added
