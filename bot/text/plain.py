"""Outside text, made safe to show."""

import re

# C0 and C1 controls drive a terminal, and direction controls can make a line read as something else.
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")


def one_line(text: str) -> str:
    return " ".join(_CONTROLS.sub("", text).split())
