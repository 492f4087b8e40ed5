"""A situation as one self-contained page, or as Markdown."""

import re
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from bot.insight.pulse import Pulse
from bot.report.situation import Situation
from bot.text.plain import counted, one_line, without_controls
from bot.times import spell
from store.posts import NO_TIME

TICKS = 4
ENOUGH = 3  # posts, for a step to have a share of moody ones


class Bar(NamedTuple):
    at: int
    posts: int
    moody: float | None
    in_gap: bool


def render(situation: Situation, now: int, *, markdown: bool) -> str:
    zone = situation.settings.zone

    def when(at: int, year: bool = False) -> str:
        time = datetime.fromtimestamp(at, zone)
        return "unknown time" if at == NO_TIME else f"{time.day} {time:%b}{f' {time.year}' * year} {time:%H:%M}"

    templates = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=not markdown, undefined=StrictUndefined,
        finalize=_as_markdown if markdown else _as_text, trim_blocks=True, lstrip_blocks=True,
    )  # fmt: skip
    templates.filters |= {"when": when, "spell": spell, "number": "{:,}".format, "percent": _percent}
    templates.filters |= {"counted": counted, "address": _Address}
    bars = _bars(situation.pulse) if situation.pulse else []
    ticks = sorted({n * (len(bars) - 1) // (TICKS - 1) for n in range(TICKS)}) if bars else []
    page = templates.get_template("report.md" if markdown else "report.html")
    return page.render(s=situation, now=now, bars=bars, ticks=ticks) + "\n"


class _Address(str):
    """A link that `link_to` has vetted."""


def _bars(pulse: Pulse) -> list[Bar]:
    return [
        Bar(
            pulse.start + n * pulse.step,
            count,
            pulse.moody(n, n) if pulse.moods.get(n, (0, 0))[1] >= ENOUGH else None,
            gap,
        )
        for n, (count, gap) in enumerate(zip(pulse.counts, pulse.in_gap, strict=True))
    ]


def _percent(share: float) -> str:
    return f"{share:.1%}" if 0 < share < 0.1 else f"{share:.0%}"


def _as_text(value: object) -> object:
    return without_controls(value) if type(value) is str else value


def _as_markdown(value: object) -> str:
    if isinstance(value, _Address):
        return value.replace("(", "%28").replace(")", "%29")
    return re.sub(r"[\\`*_\[\]<>|#~&$!]", r"\\\g<0>", one_line(str(value)))
