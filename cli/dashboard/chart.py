"""Volume as bars from zero, with its gaps and forecast.

Textual's Sparkline draws an empty step and a quiet one alike.
"""

from __future__ import annotations

import math
from datetime import datetime, tzinfo
from typing import TYPE_CHECKING

from rich.text import Text

from bot.insight.pulse import Pulse
from bot.times import spell

if TYPE_CHECKING:
    from bot.insight.forecast import Expected

BLOCKS = " ▁▂▃▄▅▆▇█"
GAP, AHEAD = "╳", "░"
RECENT = 4  # steps


def title(pulse: Pulse, ahead: list[Expected]) -> str:
    parts = [f"Posts per {spell(pulse.step)}, peak {max(pulse.counts):,}"]
    parts += [f"{AHEAD} next {each.posts:,} ({each.low:,}-{each.high:,})" for each in ahead[:1]]
    if (moody := pulse.moody(len(pulse.counts) - RECENT)) is not None:
        parts.append(f"moody now {moody:.0%}")
    return " · ".join(parts + [f"{GAP} gap"] * any(pulse.in_gap))


def chart(pulse: Pulse, ahead: list[Expected], zone: tzinfo, width: int, height: int) -> Text:
    """The forecast begins with the step that is not yet complete, and is drawn behind what has come of it."""
    expected = {(each.start - pulse.start) // pulse.step: each.posts for each in ahead}
    steps = max(len(pulse.counts), max(expected, default=0) + 1)
    counts, peak = pulse.counts + [0] * steps, max(*pulse.counts, *expected.values(), 1)
    lines = [Text() for _ in range(height)]
    for step in (x * steps // width for x in range(width)):
        seen, to_come = (math.ceil(8 * height * count / peak) for count in (counts[step], expected.get(step, 0)))
        in_gap = step < len(pulse.in_gap) and pulse.in_gap[step]
        for level, line in enumerate(reversed(lines)):
            if seen > 8 * level:
                line.append(BLOCKS[min(seen - 8 * level, 8)], "cyan")
            elif to_come > 8 * level:
                line.append(AHEAD, "cyan")
            else:
                line.append(GAP if in_gap and level == height - 1 else " ", "red")
    first, last = (f"{datetime.fromtimestamp(pulse.start + n * pulse.step, zone):%d %b %H:%M}" for n in (0, steps))
    return Text("\n").join([*lines, Text(first + last.rjust(width - len(first)), "dim")])
