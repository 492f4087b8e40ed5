"""The public's posts, read for complaints."""

import re
from collections.abc import Mapping, Sequence

import numpy as np
from scipy import sparse
from sqlite_utils import Database

from bot.arrays import Flags, Floats, Ints
from bot.insight import guidance, lists
from bot.settings import Settings
from bot.text.phrases import Phrases
from bot.text.plain import wording
from bot.text.tokens import Tokens, term, tokenise
from bot.text.valence import displeasure
from bot.text.words import Kind
from store import labels, survey
from store.posts import END_OF_TIME, Post

MOST_POSTS = 30_000  # the latest; more would change little but the wait
PLAIN_REPORT, GRIEVANCE = 1.0, 1.5  # log-odds: from which a post is a plain report, and that a hotword adds
TERMS, EXAMPLES = 6, 2


class Voices:
    """Each source counts once in each claim, and each wording once. Officials and news sources are not the public."""

    def __init__(self, db: Database, event: int, settings: Settings, since: int, until: int = END_OF_TIME) -> None:
        latest = survey.voices(db, event, since, until, MOST_POSTS)
        public = {wording(post.words): post for post in latest if not (post.newsroom or settings.is_official(post))}
        self.posts = sorted(public.values(), key=lambda post: -post.at)
        self.tokens, hotwords = tokenise([post.words for post in self.posts]), Phrases(lists.of_concerns("hotwords"))
        self.hotwords, self.hot = hotwords.groups, hotwords.flags(self.tokens)
        self.counts, self._terms = term_counts(self.tokens)
        log_odds = _displeasure(db, event, self.posts, self.tokens)
        self.complains, self._telling = log_odds >= 0, log_odds.clip(max=2) + 2 * self.hot.any(axis=1)

    def examples(self, among: Flags) -> list[Post]:
        """Those that name a grievance come first, and then the plainly displeased."""
        texts = np.flatnonzero(among)
        return [self.posts[n] for n in texts[np.argsort(-self._telling[texts], kind="stable")[:EXAMPLES]]]

    def spelt(self, columns: Ints, among: Flags) -> list[str]:
        """The first few of these terms. They are hashes, so each is spelt as in one of the chosen posts."""
        counts, texts, found = self.counts[among][:, columns[:TERMS]].tocsc(), np.flatnonzero(among), []
        for n, key in enumerate(self._terms[columns[:TERMS]].tolist()):
            users = texts[counts.indices[counts.indptr[n] : counts.indptr[n + 1]]]
            words = (word for text in users for word in re.findall(r"[^\W_]+", self.posts[text].words.lower()))
            found.append(next((word for word in words if term(word) == key), ""))
        return list(filter(None, found))


def term_counts(tokens: Tokens) -> tuple[sparse.csr_array, Ints]:
    """Texts x terms, and each term's hash. Numbers, hashtags and pairs of characters make poor key terms."""
    chosen = tokens.are(Kind.CONTENT) & ~tokens.are(Kind.NUMBER | Kind.TAG | Kind.UNSPACED)
    terms, column = np.unique(tokens.all["term"][chosen], return_inverse=True)
    return sparse.csr_array((np.ones(len(column)), (tokens.text[chosen], column)), (tokens.texts, len(terms))), terms


def _displeasure(db: Database, event: int, posts: Sequence[Post], tokens: Tokens) -> Floats:
    """Each post's log-odds of being a complaint. The operator's labels overrule the model."""
    reader = guidance.classifiers(db, event, ["complaint"])
    read = complaint_odds(reader.log_odds(reader.features(tokens)), tokens)
    given = {each.post.id: 4 if each.label == "complaint" else -4 for each in labels.every(db, event, "complaint")}
    return np.array([given.get(post.id, odds) for post, odds in zip(posts, read.tolist(), strict=True)])


def complaint_odds(log_odds: Mapping[str, Floats], tokens: Tokens) -> Floats:
    """The model's answer, with the lexicon's and the hotwords'. "Bridge closed" in a plain report is no complaint."""
    has_hotword = Phrases(lists.of_concerns("hotwords")).flags(tokens).any(axis=1)
    by_mood = np.where(log_odds["neutral"] < PLAIN_REPORT, GRIEVANCE * has_hotword, -GRIEVANCE)
    return np.asarray(log_odds["complaint"] + displeasure(tokens) + by_mood)
