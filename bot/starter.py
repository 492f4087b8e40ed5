"""Adds a new event to the settings file."""

import json
import os
import re
from collections.abc import Sequence

from bot import settings
from bot.collect.x_query import query
from bot.files import read_text
from store.errors import CalmwireError
from store.events import check_name

TEMPLATE = """[events.{name}]
keywords = {keywords}
# collect = ["x"]                # needs X_BEARER_TOKEN, in the environment or in .env
# official = ["@CountyOEM"]      # accounts whose word is enough
# timezone = "America/Chicago"   # for the times in items; UTC unless set
# publish = ["x"]                # nothing is posted until you name a destination
# review = true                  # each item waits for `calmwire review`
# daily_budget_usd = 20          # X charges per post; a quarter may go at once, and the rest accrues evenly
# poll = "1m"                    # durations take s, m, h or d
# window = "6h"                  # how far back posts are analysed together
# digest_every = "10m"
# since = "2027-01-02 06:00"     # ignore anything written earlier
# places = ["Millbrook"]         # tell only claims that name one of these
# exclude = ["giveaway"]         # ignore posts with these words
# mute = ["@spam_account"]       # ignore these accounts
"""


def add_event(name: str, keywords: Sequence[str]) -> None:
    path = settings.config_path()
    text = read_text(path)
    if name in settings.parse(text):
        raise CalmwireError(f"{path} already has an event {name!r}. Edit it there, or choose another name.")
    check_name(name)
    query(keywords)
    key = name if re.fullmatch(r"[\w-]+", name, re.ASCII) else json.dumps(name, ensure_ascii=False)
    event = TEMPLATE.format(name=key, keywords=json.dumps(list(keywords), ensure_ascii=False))
    text = (text.rstrip() + "\n\n" + event).lstrip()
    settings.parse(text)
    path.write_bytes(text.encode().replace(b"\n", os.linesep.encode()))
