"""The names that tools give to each field of a post, the most trusted first. A new format is some more names here.

Letter case and punctuation do not count, so `user.id`, `userId` and `User ID` are one name. In JSON a name is the path
of keys, and a list stands for its first element, or for each by its `type`.
"""


def _each(prefixes: str, names: str) -> list[str]:
    """A lone dot is no prefix."""
    return [f"{prefix}.{name}" for name in names.split() for prefix in prefixes.split()]


_GRAPHQL_USER = "core.user_results.result"
_USER = f"user author account from_user {_GRAPHQL_USER} {_GRAPHQL_USER}.legacy {_GRAPHQL_USER}.core"
_GRAPHQL_NOTE = "note_tweet.note_tweet_results.result"
_POST = ". legacy tweet post"

# These are also looked for in the post that a repost passes on.
_WRITTEN = {
    "id": [*_each(_POST, "id_str"), *"tweet_id status_id rest_id comment_id id post_id message_id uri".split()],
    "at": [
        *_each(_POST, "created_at"),
        *"record.created_at at datetime timestamp timestamp_ms published_at posted_at created_time".split(),
        *"creation_date date_created date_posted publish_date published_date published posted".split(),
        *_each(_POST, "created datetime timestamp date time"),
        *"fecha datum".split(),
    ],
    "full_text": f"{_GRAPHQL_NOTE}.text note_tweet.text note_post.text extended_tweet.full_text full_text".split(),
    "text": [
        *"legacy.full_text raw_content text tweet_text record.text post_text message_text tweet".split(),
        *"content tweet_content post_content full_text original_text original_tweet message body".split(),
        *"post tweets comment selftext caption rendered_content texto texte".split(),
    ],
    "source": [
        *_each(f"{_USER} .", "screen_name handle acct"),
        *_each(f"{_USER} .", "username"),
        *"from_user author user account original_author sender poster from usuario autor auteur".split(),
    ],
    "source_id": [*_each(_USER, "id_str rest_id did id"), "legacy.user_id_str", "source_id"],
    "name": _each(f"{_USER} .", "display_name full_name name"),
    "bio": [
        *_each(_USER, "description raw_description bio"),
        f"{_GRAPHQL_USER}.profile_bio.description",
        "description",
    ],
    "followers": _each(
        f"{_USER} .", "followers_count public_metrics.followers_count relationship_counts.followers followers"
    ),
    "joined": [*_each(_USER, "created_at created"), "joined"],
    "link": [
        f"{_GRAPHQL_NOTE}.entity_set.urls.expanded_url",
        *_each("note_tweet extended_tweet legacy .", "entities.urls.expanded_url entities.urls"),
        *"urls_expanded_url urls_expanded expanded_url outlinks links.url links urls link".split(),
    ],
}
_GRAPHQL_ORIGINAL = "legacy.retweeted_status_result.result"
_ORIGINAL = (
    "retweeted_status retweeted_tweet referenced_tweets.retweeted referenced_posts.reposted retweeted retweet"
    f" {_GRAPHQL_ORIGINAL} {_GRAPHQL_ORIGINAL}.tweet"
)
_OWN_EXPORT = {"id": "repost_of original_id", "at": "original_at"} | {
    field: f"original_{field}" for field in ("source", "source_id")
}

NAMES = (
    _WRITTEN
    | {
        f"original_{field}": _OWN_EXPORT.get(field, "").split() + _each(_ORIGINAL, " ".join(names))
        for field, names in _WRITTEN.items()
    }
    | {
        "clock": "time tweet_time post_time hora uhrzeit".split(),  # the time of day, beside a date
        "zone": ["timezone", "tz"],
        "label": ["source"],  # the writer to some tools, and the app that sent the post to others
        "reply_to": [
            *_each(". legacy", "in_reply_to_status_id_str in_reply_to_status_id"),
            *"in_reply_to_status_status_id in_reply_to_tweet_id in_reply_to_id reply_to_status_id reply_to_id".split(),
            *"referenced_tweets.replied_to.id referenced_posts.replied_to.id record.reply.parent.uri".split(),
            *"parent_tweet_id parent_id in_reply_to reply_to".split(),
        ],
        "reply_to_source": "in_reply_to_screen_name reply_to_screen_name reply_to.screen_name to_user to".split(),
        "thread": ["conversation_id"],
        "quote_of": [
            *_each(". legacy", "quoted_status_id_str quoted_status_id quote_status_id quoted_tweet.id"),
            *"referenced_tweets.quoted.id referenced_posts.quoted.id quote_of quote_url".split(),
        ],
        "permalink": "permalink tweet_url status_url post_url tweet_link twitter_url url link".split(),
        "platform": ["platform"],
        "newsroom": ["newsroom"],
        "public": ["public", "visibility"],
    }
)
MAPPABLE = "text id at clock source source_id reply_to quote_of original_id original_source link permalink".split()

# What a file's names give away, each by the names that must all be there.
TELLTALES: list[tuple[str, dict[str, str]]] = [
    *((name, {"platform": "x"}) for name in "tweet_id status_id id_str rest_id tweet retweets retweet_count".split()),
    ("__twarc.version", {"platform": "x", "escapes": "line breaks"}),
    ("source_id repost_of", {"escapes": "none"}),  # calmwire's own exports
    ("source_id repost_of url claim_id", {"guard": "'"}),  # which keeps a spreadsheet from rounding or running a cell
    ("source_id original_source_id", {"escapes": "none"}),
]
