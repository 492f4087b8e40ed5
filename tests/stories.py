"""Writes small fictional events and replays them through the real store and engine."""

import itertools
import random
from pathlib import Path

from conftest import START

from bot.replay import replay
from bot.settings import Settings
from store import claims, events, posts
from store.database import connect
from store.posts import Post

FRAMES = [
    "{}, police say as firefighters arrive",
    "Emergency crews at the scene: {}",
    "{} this morning, according to county officials",
    "Authorities confirm {} amid severe weather",
    "{}; rescue teams responding across the region",
    "Breaking news from our correspondent downtown: {}",
    "Sheriff's deputies issue statement: {}",
    "{}, mayor tells radio station",
    "Civil defence agency bulletin: {}",
    "{}, spokeswoman says at briefing",
    "Developing tonight: {}, interior ministry says",
    "{}, paramedics and troops dispatched",
]
FEELINGS = [
    "omg I am so scared",
    "Praying for everyone tonight, stay safe",
    "My heart breaks, this is so sad",
    "Thank you to all the heroes, love you",
    "I hate this, what a nightmare",
]
_files = itertools.count()


class Story:
    def __init__(self, **settings):
        self.posts, self.settings = [], {"official": ("county",)} | settings
        self._frames = itertools.cycle(FRAMES)

    def say(self, minute, text, source=None, **fields):
        number = len(self.posts) + 1
        source = source or f"user{number}"
        self.posts.append(Post(str(number), START + int(minute * 60), source, source, text, **fields))
        return self.posts[-1]

    def report(self, minute, fact, sources=4, **fields):
        """Independent, differently worded reports of one fact."""
        return [self.say(minute + n / 4, next(self._frames).format(fact), **fields) for n in range(sources)]

    def repost(self, minute, post, source=None):
        original = {"original_id": post.id, "original_source_id": post.source_id, "original_at": post.at}
        return self.say(minute, f"RT @{post.source}: {post.text}", source, original_source=post.source, **original)

    def chatter(self, start, end, count):
        rng = random.Random(start)
        for n in range(count):
            self.say(start + (end - start) * n / count, f"{rng.choice(FEELINGS)} {rng.choice(FEELINGS)} x{n}")

    def store(self):
        self.db = connect(Path(f"story{next(_files)}.db"), create=True)
        self.event = events.use(self.db, "story")
        posts.add(self.db, self.event.id, self.posts)

    def replay(self, **settings):
        self.store()
        digests = replay(self.db, self.event, Settings(**self.settings | settings), lambda done, total: None)
        self.items = [item for digest in digests for item in digest]
        self.event = events.get(self.db, "story")
        return self

    @property
    def ranked(self):
        return claims.ranked(self.db, self.event.id, None)

    def members(self, claim):
        return claims.post_ids(self.db, self.event.id, claim.id, posts.END_OF_TIME)

    def claim_of(self, post):
        [claim] = [shown.claim for shown in self.ranked if post.id in self.members(shown.claim)]
        return claim

    def told(self, words):
        return [item for item in self.items if words in item.text]

    @property
    def kinds(self):
        return [item.kind for item in self.items]


def busy_event(seed, count=260, minutes=240):
    """A random mix of facts, tolls, states, denials, reposts, replies and feeling."""
    rng, story = random.Random(seed), Story()
    towns = ["Oakdale", "Fernby", "Larkhill"]
    while len(story.posts) < count:
        minute, town = rng.uniform(0, minutes), rng.choice(towns)
        fact = rng.choice(
            [
                f"{2 + int(minute) // 40} people dead in {town} floods",
                f"Evacuation order {rng.choice(['issued', 'lifted'])} for {town}",
                f"{town} dam has {rng.choice(['', 'not '])}collapsed",
                f"Landslide destroys houses near {town}",
                f"Gas leak and fire at the {town} factory",
            ]
        )
        earlier = [post for post in story.posts if post.at < START + minute * 60 and not post.original_id]
        match rng.choice(["report", "official", "feeling", "feeling", "repost", "repost", "reply"]):
            case "report":
                story.report(minute, fact, rng.randint(1, 5), newsroom=rng.random() < 0.4)
            case "official" if rng.random() < 0.3:
                story.say(minute, fact, "county")
            case "repost" if earlier:
                story.repost(minute, rng.choice(earlier))
            case "reply" if earlier:
                parent = rng.choice(earlier)
                story.say(minute, f"@{parent.source} {rng.choice(['source?', 'so sad'])}", reply_to=parent.id)
            case _:
                story.say(minute, rng.choice(FEELINGS))
    return story


def assert_tallies_add_up(db, event):
    """A range of time makes the query count the posts afresh."""
    assert claims.sources(db, event, None) == claims.sources(db, event, None, posts.Choice(start=1)) != []
    for top in (1, 3):
        assert claims.sources(db, event, top) == claims.sources(db, event, None)[:top]
    reports = dict(db.execute("select source_id, reports from tallies where event = ?", [event]))
    witnesses = db.execute(
        "select source_id, seq from members join posts on seq = post"
        " where members.event = ? and role = 'witness' and original_source is null",
        [event],
    )
    assert all(str(seq) in reports[source].split(",") for source, seq in witnesses.fetchall())
