"""The posts to expect."""

from datetime import tzinfo

from rich.console import Group, RenderableType

from bot.insight.forecast import Expected, Forecast
from bot.times import spell
from cli.output import clock, text
from cli.views.parts import section
from store.claims import Shown


def outlook(whole: Forecast, zone: tzinfo) -> RenderableType:
    until = clock(whole.ahead[0].start, zone)
    ahead = [text(f"From {clock(each.start, zone)}: {_expected(each)}") for each in whole.ahead]
    return Group(
        text(f"Posts every {spell(whole.step)}, up to {until}: {_seen(whole, len(whole.seen))}"),
        text(f"Growth: {_growth(whole)}"),
        *section("Expected, with the likely range", ahead),
    )


def claim_row(shown: Shown, forecast: Forecast) -> list[object]:
    return [shown.claim.id, _seen(forecast, 4), _growth(forecast), _expected(forecast.ahead[0]), shown.post.words]


def _seen(forecast: Forecast, intervals: int) -> str:
    return " ".join("gap" if posts is None else str(posts) for posts in list(forecast.seen.values())[-intervals:])


def _growth(forecast: Forecast) -> str:
    return "-" if forecast.growth is None else f"{forecast.growth - 1:+.0%}"


def _expected(each: Expected) -> str:
    return f"{each.posts:,} ({each.low:,} to {each.high:,})"
