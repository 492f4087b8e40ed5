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
    "id": [
        *_each(_POST, "id_str"),
        *"tweet_id status_id rest_id comment_id imported_id id id.$numberLong post_id message_id uri".split(),
    ],
    "at": [
        *_each(_POST, "created_at"),
        *"created_at.$date record.created_at at unix_timestamp datetime timestamp timestamp_ms".split(),
        *"published_at posted_at created_time tweet_date".split(),
        *"creation_date date_created date_posted publish_date published_date published pubdate posted".split(),
        *_each(_POST, "created datetime timestamp date time"),
        *"fecha datum".split(),
    ],
    "full_text": f"{_GRAPHQL_NOTE}.text note_tweet.text note_post.text extended_tweet.full_text full_text".split(),
    "text": [
        *"legacy.full_text raw_content text tweet_text record.text post_text message_text tweet".split(),
        *"content tweet_content post_content full_text original_text original_tweet message body".split(),
        *"post tweets comment selftext caption rendered_content hit_sentence opening_text texts texto texte".split(),
    ],
    "source": [
        *_each(f"{_USER} .", "screen_name handle acct"),
        *_each(f"{_USER} .", "username"),
        *"extra_author_attributes.short_name influencer vertex_1".split(),
        *"from_user author user account original_author sender poster from usuario autor auteur".split(),
    ],
    "source_id": [*_each(_USER, "id_str rest_id did id"), *"legacy.user_id_str twitter_author_id source_id".split()],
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
_OF_ORIGINAL = {
    "id": "repost_of original_id twitter_retweet_of",
    "at": "original_at",
    "source": "original_source",
    "source_id": "original_source_id",
}

NAMES = (
    _WRITTEN
    | {
        f"original_{field}": _OF_ORIGINAL.get(field, "").split() + _each(_ORIGINAL, " ".join(names))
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
            *"parent_tweet_id parent_id reply_to_sid twitter_reply_to in_reply_to reply_to".split(),
        ],
        "reply_to_source": [
            *"in_reply_to_screen_name reply_to_screen_name reply_to.screen_name in_reply_to_username".split(),
            *"reply_to_sn replied_user to_user to_user_name to".split(),
        ],
        "thread": ["conversation_id"],
        "quote_of": [
            *_each(". legacy", "quoted_status_id_str quoted_status_id quote_status_id quoted_tweet.id"),
            *"referenced_tweets.quoted.id referenced_posts.quoted.id quote_of quote_url".split(),
            *"quoted_tweet_tweetid quote.id".split(),
        ],
        # One set of columns for whatever post a row refers to, with another that says how
        "referred_kind": "sourcetweet_type referenced_tweet_type tweet_type".split(),
        "referred_id": ["sourcetweet_id", "referenced_tweet_id"],
        "referred_text": ["sourcetweet_text"],
        "referred_source_id": ["sourcetweet_author_id"],
        "permalink": [
            *"permalink tweet_url status_url post_url tweet_link twitter_url twitter_page_for_tweet".split(),
            "url",
            "link",
        ],
        "platform": ["platform"],
        "newsroom": ["newsroom"],
        "public": ["public", "visibility"],
    }
)
# What those columns hold, for each kind of reference
_REPOSTED = {"referred_id": "original_id", "referred_text": "original_text", "referred_source_id": "original_source_id"}
REFERRED = {
    **dict.fromkeys(["retweet", "retweeted"], _REPOSTED),
    **{kind: {"referred_id": "reply_to"} for kind in ("reply", "replied_to")},
    **{kind: {"referred_id": "quote_of"} for kind in ("quote", "quoted")},
}
# Names that mean something else beside another: an RSS item's description, as Netlytic keeps it, is its text.
BESIDE = {("description", "pubdate"): "text"}
MAPPABLE = "text id at clock source source_id reply_to quote_of original_id original_source link permalink".split()

_ON_X = "tweet_id status_id id_str rest_id tweet retweets retweet_count referenced_tweet_id user.screen_name".split()
# What a file's names give away, each by the names that must all be there.
TELLTALES: list[tuple[str, dict[str, str]]] = [
    *((name, {"platform": "x"}) for name in _ON_X),
    ("__twarc.version", {"platform": "x", "escapes": "line breaks"}),
    ("source_id repost_of", {"escapes": "none"}),  # calmwire's own exports
    ("source_id repost_of url claim_id", {"guard": "'"}),  # which keeps a spreadsheet from rounding or running a cell
    ("source_id original_source_id", {"escapes": "none"}),
]
