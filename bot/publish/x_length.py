"""The length of a post as X counts it. Where X's count is in doubt, the higher one is taken."""

import unicodedata

import regex

LIMIT = 280
_LINK_WEIGHT = 23
_LIGHT = ((0, 4351), (8192, 8205), (8208, 8223), (8242, 8247))

# X links only top-level domains on its own list, so only familiar ones earn the flat weight.
_SURE_LINK = regex.compile(
    r"""(?<=(?:^|\s)\(?) (?: https?://t\.co/[a-z0-9]{1,40}\b | (?:https?://)? (?!t\.co/)
    (?:[a-z0-9](?:[a-z0-9-]{0,61}[a-z0-9])?\.){1,8}
    (?:com|org|net|gov|edu|int|mil|info|app|au|be|ca|co|de|es|eu|fr|in|io|it|jp|ly|me|nz|ph|uk|us)
    (?![\w@+-]) (?:/(?:[\w.,:%~=+&@\#/-]{0,999}[\w=\#/])? (?:\?[\w.,:%~=+&@\#/-]{0,999}[\w=\#/])?)? )""",
    regex.ASCII | regex.IGNORECASE | regex.VERBOSE,
)
# The least of a doubtful domain that X could link; the rest is charged as plain text.
_MAYBE_LINK = regex.compile(
    r"(?:(?<![a-zA-Z0-9-])[a-zA-Z0-9-]++|[^\x00-\x7f\s])\.(?:[a-zA-Z]{2,}|(?=\P{ASCII}{2})\p{L}[\p{L}\p{M}])"
)
# Any emoji can be joined, but X discounts only standard joins; those not listed count part by part.
_EMOJI = regex.compile(
    r"""(?:👨(?:\u200d[👨👩])?|👩(?:\u200d👩)?) \u200d (?:👧(?:\u200d[👦👧])?|👦(?:\u200d👦)?)
    | [👨👩🧑] \p{Emoji_Modifier}? \u200d (?:[⚕⚖✈]\ufe0f|[🌾🍳🎓🎤🎨🏫🏭💻💼🔧🔬🚀🚒])
    | [🏃🚶🏊🚣👮👷🙋🤷🤦🙅🙆💁🙇] \p{Emoji_Modifier}? \u200d [♀♂]\ufe0f
    | \p{Regional_Indicator}{2} | 🏴\U000e0067\U000e0062[\U000e0061-\U000e007a]{3}\U000e007f
    | \p{Emoji_Modifier_Base}\p{Emoji_Modifier} | [0-9\#*]\ufe0f?\u20e3
    | (?![0-9\#*]|\p{Emoji_Presentation}) \p{Emoji}\ufe0f?""",
    regex.VERBOSE,
)


def length(text: str) -> int:
    """Return the weighted length: exact for ordinary text, links and emoji, otherwise too high."""
    text = regex.sub(r"\p{M}{30}", "\\g<0>\u034f", text)  # NFC is quadratic in an unbroken run of marks
    text, links = _SURE_LINK.subn(" ", unicodedata.normalize("NFC", text))
    total = links * (_LINK_WEIGHT - 1)  # each link left a space behind
    total += sum(max(0, _LINK_WEIGHT - len(domain)) for domain in _MAYBE_LINK.findall(text))
    text, emoji = _EMOJI.subn("", text)
    return total + 2 * emoji + sum(1 if any(a <= ord(c) <= b for a, b in _LIGHT) else 2 for c in text)
