"""Bluesky's JSON to posts: Jetstream's frames, in either protocol, and the views that its API gives."""

from msgspec import Struct

from bot.platforms.fields import seconds
from bot.platforms.newsroom import is_newsroom
from store.posts import Post

COLLECTION = "app.bsky.feed.post"
_UNSHOWN = "!no-unauthenticated"


class _Ref(Struct, gc=False):
    uri: str | None = None
    record: "_Ref | None" = None  # a quotation with pictures is one level down


class _Reply(Struct, gc=False):
    parent: _Ref | None = None


class _Embed(Struct, gc=False):
    external: _Ref | None = None
    record: _Ref | None = None
    media: "_Embed | None" = None


class _Facet(Struct, gc=False):
    features: list[_Ref] = []


class Record(Struct, gc=False, rename="camel"):
    text: str = ""
    created_at: str | None = None
    tags: list[str] | None = None
    reply: _Reply | None = None
    embed: _Embed | None = None
    facets: list[_Facet] | None = None

    @property
    def parent(self) -> str | None:
        return self.reply.parent.uri if self.reply and self.reply.parent else None


class _Label(Struct, gc=False):
    val: str = ""


class Profile(Struct, gc=False, rename="camel"):
    did: str
    handle: str = ""
    display_name: str | None = None
    description: str | None = None
    followers_count: int = 0
    created_at: str | None = None
    labels: list[_Label] | None = None


class View(Struct, gc=False, rename="camel"):
    uri: str
    author: Profile
    record: Record
    indexed_at: str | None = None


class Frame(Struct, gc=False):
    """An event, or the part of one that is nested: v1's `commit` and `account`, or v2's `payload`."""

    did: str = ""
    time_us: int | None = None
    time: str | None = None
    commit: "Frame | None" = None
    account: "Frame | None" = None
    payload: "Frame | None" = None
    operation: str | None = None
    collection: str | None = None
    rkey: str = ""
    rev: str | None = None
    record: Record | None = None
    active: bool | None = None


def uri(did: str, rkey: str) -> str:
    return f"at://{did}/{COLLECTION}/{rkey}"


def from_record(post_uri: str, did: str, record: Record, received: int | None) -> Post:
    """Until `with_profile` fills them in, the writer's handle and wishes are unknown."""
    # A client may claim any time, so it is believed only if it is the earlier.
    times = [at for at in (seconds(record.created_at), received) if at and at > 0]
    if not times:
        raise ValueError("it has no time")
    embed = record.embed or _Embed()
    quoted = (embed.record.record or embed.record).uri if embed.record else None
    card = (embed.media or embed).external or _Ref()
    links = [feature.uri for facet in record.facets or () for feature in facet.features] + [card.uri]
    link = next(filter(None, links), None)
    return Post(
        post_uri, min(times), did, did, record.text, record.parent, quoted, link, platform="bluesky", public=None
    )


def from_view(view: View) -> Post:
    return with_profile(from_record(view.uri, view.author.did, view.record, seconds(view.indexed_at)), view.author)


def with_profile(post: Post, profile: Profile) -> Post:
    return post._replace(
        source=profile.did if profile.handle in ("", "handle.invalid") else profile.handle,
        newsroom=is_newsroom(profile.display_name or "", profile.description or "", profile.followers_count),
        joined=seconds(profile.created_at),
        public=all(label.val != _UNSHOWN for label in profile.labels or ()),
    )
