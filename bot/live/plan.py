"""The channels that an event's settings call for."""

from bot import keys
from bot.collect import bluesky, feeds, mastodon, x
from bot.collect.jetstream import Jetstream
from bot.platforms.channel import Channel, Context
from bot.platforms.messenger import messengers
from bot.publish.bluesky import BlueskyPoster
from bot.publish.mastodon import MastodonPoster
from bot.publish.messages import MessageOutbox
from bot.publish.outbox import Outbox
from bot.publish.x import XPoster
from bot.settings import Settings, platform_of
from store.errors import CalmwireError

_NAMES = {"x": "X", "bluesky": "Bluesky", "mastodon": "Mastodon", "rss": "feeds", "apprise": "Apprise"}


def readers(context: Context, platform: str) -> list[list[Channel]]:
    """Those in one list share a server's limits, and take turns on one thread. Raises CalmwireError."""
    match platform:
        case "x":
            return [x.channels(context)]
        case "bluesky":
            return [[Jetstream(context)], bluesky.channels(context)]
        case "mastodon":
            return [mastodon.channels(context)]
        case _:
            return [[feed] for feed in feeds.channels(context)]


def outboxes(context: Context, destination: str) -> list[Outbox]:
    if destination != "apprise":
        return [{"x": XPoster, "bluesky": BlueskyPoster, "mastodon": MastodonPoster}[destination](context)]
    if not keys.get("APPRISE_URLS"):
        raise CalmwireError("It needs APPRISE_URLS. Set that in the environment or .env.")
    return [MessageOutbox(context, messenger) for messenger in messengers("APPRISE_URLS")]


def everything(context: Context) -> tuple[list[list[Channel]], list[Outbox]]:
    try:
        reading = [group for platform in context.settings.collect for group in readers(context, platform)]
        sending = [box for destination in context.settings.publish for box in outboxes(context, destination)]
    except CalmwireError as error:
        raise CalmwireError(f"The event {context.name!r} cannot start. {error}") from None
    for box in sending:
        box.all_destinations = [each.destination for each in sending]
    return reading, sending


def summary(settings: Settings) -> str:
    sources, destinations = (", ".join(map(_NAMES.__getitem__, each)) for each in (settings.collect, settings.publish))
    how = "after `calmwire review`" if settings.review else "without review"
    posting = f"Items go to {destinations} {how}." if destinations else "Nothing will be posted."
    return f"Collecting from {sources or 'nowhere'}. {posting}"


def warnings(settings: Settings) -> list[str]:
    return [
        f'The official @{name} is not followed, as `collect` lacks "{platform_of(name)}".'
        for name in settings.official
        if platform_of(name) not in settings.collect
    ]
