"""The public's posts, read for complaints."""

import re
from collections.abc import Collection, Sequence
from itertools import islice

import numpy as np
from scipy import sparse

from bot.arrays import Flags, Floats, Ints
from bot.claims import guidance
from bot.insight.complaints import complaint_odds, phrases
from bot.settings import Settings
from bot.text.phrases import Phrases, join
from bot.text.plain import wording
from bot.text.tokens import Tokens, term, tokenise
from bot.text.words import Kind
from store import labels, survey
from store.database import Database
from store.posts import END_OF_TIME, Post

MOST_POSTS = 30_000  # the latest; more would change little but the wait
REACH = 8  # tokens either side of a hotword, in which a concept is what it is said of
TERMS, EXAMPLES = 6, 2
_ABUSE = re.compile(
    r"\b(?:\w*(?:fuck|shit|bitch)\w*|(?:cunt|dick|ass|asshole|arse|bastard|idiot|moron|scum|pig|whore|slut|twat)s?"
    r"|retard(?:s|ed)?|nigg\w+|fag\w*|stupid|dumb\w*|puta|mierda)\b|เหี้ย|สัส|ควย",
    re.IGNORECASE,
)


class Voices:
    """Each source counts once in each claim, and each wording once. Officials and news sources are not the public."""

    def __init__(self, db: Database, event: int, settings: Settings, since: int, until: int = END_OF_TIME) -> None:
        latest = survey.voices(db, event, since, until, MOST_POSTS)
        public = {wording(post.words): post for post in latest if not (post.newsroom or settings.is_official(post))}
        self.posts = sorted(public.values(), key=lambda post: -post.at)
        self.tokens, hotwords = tokenise([post.words for post in self.posts]), Phrases(phrases("hotwords"))
        self.counts, self._terms = term_counts(self.tokens)
        self._log_odds = _displeasure(db, event, self.posts, self.tokens)
        self.hotwords, self.hot, self.complains = hotwords.groups, hotwords.flags(self.tokens), self._log_odds >= 0
        self._hotword_at = hotwords.find(self.tokens)

    def said_of(self, concepts: Phrases, is_service: Flags) -> Flags:
        """Texts x concepts x hotwords. A complaint's hotword is said of the nearest service, and of any place near."""
        tokens, named, used = self.tokens, concepts.find(self.tokens), self._hotword_at
        which, hotword = join(tokens.text[named.token], tokens.text[used.token])
        token, service = named.token[which], is_service[named.group[which]]
        # A word of an unspaced script is several tokens.
        apart = abs(token - used.token[hotword]) / np.where(tokens.are(Kind.UNSPACED)[token], 4, 1)
        nearest = np.full(len(used.token), float(REACH))
        np.minimum.at(nearest, hotword[service], apart[service] + 1)  # or the one beside it: "school buses"
        near = apart <= np.where(service, nearest[hotword], REACH)
        said = np.zeros((tokens.texts, len(concepts.groups), len(self.hotwords)), bool)
        said[tokens.text[token[near]], named.group[which[near]], used.group[hotword[near]]] = True
        said[~self.complains] = False
        return said

    def examples(self, among: Flags, shown: Collection[Post] = ()) -> list[Post]:
        """The most plainly aggrieved that hold no abuse and are not yet shown. Answers to others come last."""
        texts = np.flatnonzero(among)
        answers = np.array([self.posts[n].words.startswith("@") for n in texts], bool)
        ranked = (self.posts[n] for n in texts[np.lexsort((-self._log_odds[texts].clip(max=3), answers))])
        return list(islice((post for post in ranked if post not in shown and not _ABUSE.search(post.words)), EXAMPLES))

    def spelt(self, columns: Ints, among: Flags) -> list[str]:
        """The first few of these terms. They are hashes, so each is spelt as in one of the chosen posts."""
        counts, texts, found = self.counts[among][:, columns[:TERMS]].tocsc(), np.flatnonzero(among), []
        for n, key in enumerate(self._terms[columns[:TERMS]].tolist()):
            users = texts[counts.indices[counts.indptr[n] : counts.indptr[n + 1]]]
            words = (word for text in users for word in re.findall(r"[^\W_]+", self.posts[text].words.lower()))
            found.append(next((word for word in words if term(word) == key), ""))
        return [word for word in found if word and not _ABUSE.search(word)]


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
