"""The lines at the top and bottom: whether the feed is alive, what needs a person, and the keys."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import TYPE_CHECKING

from rich.style import Style
from rich.text import Text

from bot.insight.health import Health, gaps_of, health, is_silent, problems
from bot.platforms.trouble import Trouble
from bot.settings import Settings
from bot.text.plain import counted
from bot.times import is_untimed
from cli.dashboard.page import Scene, age
from cli.output import text
from store import browsing
from store.channels import Channel
from store.events import Event
from store.posts import END_OF_TIME

if TYPE_CHECKING:
    from bot.insight.forecast import Expected
    from bot.insight.pulse import Pulse


@dataclass(frozen=True)
class Overview:
    event: Event
    settings: Settings
    health: Health
    alerts: list[str]
    now: int


@dataclass(frozen=True)
class Trend:
    pulse: "Pulse | None" = None
    ahead: "list[Expected]" = field(default_factory=list)
    calls: int | None = None  # open calls for help


def overview(scene: Scene) -> Overview:
    db, event, settings, now, _ = scene
    found = problems(db, event, settings, now, inside=True) if event.live else []
    alerts = list({problem.key: problem.message for problem in found if problem.level == 2}.values())
    if is_silent(event, settings, now):
        silence = now - (event.heartbeat or now)
        since = f": no heartbeat for {age(silence)}" * (silence >= 60)
        alerts = [f"The daemon is stopped or stuck{since}. Check `calmwire run`."]
    state = health(db, event, settings, now)
    [to_come] = browsing.counts(db, event.id, [event.horizon, END_OF_TIME])
    return Overview(event, settings, replace(state, posts=state.posts - to_come), alerts, now)


def trend(scene: Scene, width: int, last: Trend) -> Iterator[Trend]:
    """Each part as soon as it is ready."""
    from bot.insight import pulse, requests
    from bot.insight.forecast import Forecaster

    db, event = scene.db, scene.event
    chart = pulse.pulse(db, event, gaps_of(db, event, scene.settings, scene.now), max(10, width - 4))
    ahead = Forecaster(db, event, chart.step).of(ahead=3).ahead if chart and event.analysed_at else []
    yield (last := replace(last, pulse=chart, ahead=ahead))
    yield replace(
        last, calls=sum(e.intent == "request" and e.state == "open" for e in requests.queue(db, event, questions=0))
    )


def header(seen: Overview, width: int) -> Text:
    event, at = seen.event, seen.event.analysed_at
    state = (
        (" STOPPED ", "bold reverse red")
        if is_silent(event, seen.settings, seen.now)
        else (" LIVE ", "bold reverse green")
    )
    when = f"{datetime.fromtimestamp(at or 0, seen.settings.zone):{'%d %b %Y ' if width > 100 else '%d %b '}%H:%M %Z}"
    analysed = "not analysed" if at is None else "" if is_untimed(at) else f"as of {when}"
    facts = Text(f"  {counted(seen.health.posts, 'post')}  {counted(seen.health.claims, 'claim')}  {analysed} ")
    badge, name = Text(*state) if event.live else Text(" REPLAY ", "bold reverse"), text(event.name, "bold")
    name.truncate(max(width - facts.cell_len - badge.cell_len - 1, 1), overflow="ellipsis", pad=True)
    return Text.assemble(badge, " ", name, facts)


def health_line(seen: Overview) -> Text:
    """A word for each platform, and for each destination after an arrow. Failures come first, in case it is cut."""
    groups: dict[tuple[bool, str], list[Channel]] = {}
    for channel in seen.health.channels:
        groups.setdefault((channel.sends, channel.platform), []).append(channel)
    parts, silent = [], is_silent(seen.event, seen.settings, seen.now)
    for (sends, platform), members in groups.items():
        failing = [each.failing_since or seen.now for each in members if each.error and each.trouble != Trouble.BUDGET]
        word, style = (
            ("off", "dim") if silent else ("ok", "green") if any(each.ok_at for each in members) else ("…", "")
        )
        if failing and not silent:
            word, style = f"FAILING {age(seen.now - min(failing))}", "bold red"
        elif any(each.error for each in members) and not silent:
            word, style = "unpaid" if sends else "sampled", "bold magenta"
        parts.append((not failing, Text.assemble(f"{'→' * sends}{platform} ", (word, style))))
    line = [part for _, part in sorted(parts, key=lambda part: part[0])]
    line += [Text(counted(len(seen.health.gaps), "gap"), "bold magenta")] * bool(seen.health.gaps)
    if "x" in (*seen.settings.collect, *seen.settings.publish) and seen.event.live:
        line.append(Text(f"${seen.health.spent_24h_usd:,.2f} of ${seen.settings.daily_budget_usd:g} a day"))
    return Text("  ").join(line)


def tabs(names: Sequence[str], counts: Sequence[str], current: int) -> Text:
    line = Text()
    for n, (name, count) in enumerate(zip(names, counts, strict=True)):
        tab = Text.assemble(
            f" {n + 1} {name} ", (f"{count} " * bool(count), "bold" if n == current else "bold magenta")
        )
        tab.stylize(Style(reverse=n == current, bold=n == current or None, meta={"key": str(n + 1)}))
        line.append(tab).append(" ")
    return line


def footer(keys: Iterable[tuple[str, str]], width: int = 80) -> Text:
    """Those that do not fit are left off."""
    line = Text()
    for key, label in keys:
        hint = Text.assemble(({"escape": "esc", "space": "spc", "enter": "↵"}.get(key, key), "bold cyan"), f" {label} ")
        hint.stylize(Style(meta={"key": key}))
        if line.cell_len + hint.cell_len < width:
            line.append(hint).append(" " * (width > 100))
    return line
