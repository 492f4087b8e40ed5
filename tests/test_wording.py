import random
import re
import unicodedata
from datetime import UTC

import pytest
import regex

from bot.digest.wording import outgoing, word, word_follow_up
from bot.publish.threads import X, split
from bot.publish.x_length import LIMIT, length
from bot.settings import Settings
from bot.text.echoes import is_own_item
from store.claims import Claim, Status
from store.items import Item
from store.posts import Post

BARE_DOMAIN = regex.compile(r"[\w-]\.\p{L}[\p{L}\p{M}]")

PHONES = """
202-555-0143|(202) 555-0143|+1 202 555 0143|202.555.0143|2025550143|555-0143|202‑555‑0143|1-202-555-0100
020 7946 0143|07700 900143|+44 (0)20 7946 0143|01 99 00 12 34|01.99.00.12.34|+33 1 99 00 12 34|030/23125143
0491 570 156|(02) 5550 1432|0917-555-0143|+639175550143|612 345 678|98765 43210|5550 1432|(11) 95550-1432
090-5550-1432|０９０－５５５０－１４３２|٠٥٥٥٥٥٠١٤٣
""".strip().replace("\n", "|").split("|")  # fmt: skip
FIGURES = """
1,250,000 people|1 250 000 people|1.250.000 personas|1250000 homes|$2500000|17 dead|M6.1|3.5km|30-40 cm|800-1000mm
1500-2000 homes|2017-2018|10:30-11:45|0800-1700|7:05 p.m.|2026-03-01 14:05:59|01/03/2026 0800|3-1-26 12pm|1.3.2026
40.051057,-105.216107|14.5995 120.9842|-3.3 100.6|Highway 101|I-35|routes 101 102 103|zones 1 2 3 4 5 6 7 8
call 911|call 112 or 999|call 911 24/7|dial 000|10335 172 Street|48920/78%|not closed|don't go|no injuries
""".strip().replace("\n", "|").split("|")  # fmt: skip


@pytest.mark.parametrize("number", PHONES)
def test_a_phone_number_goes_unless_it_is_an_officials(number):
    text = f"Trapped on the roof {number} please hurry"
    assert outgoing(text) == "Trapped on the roof [phone] please hurry"
    assert outgoing(text, keep_contacts=True) == text


@pytest.mark.parametrize("figure", FIGURES)
def test_other_figures_survive(figure):
    assert outgoing(f"Oakdale: {figure} so far") == f"Oakdale: {figure} so far"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Call 202-555-0143 3 people trapped", "Call [phone] 3 people trapped"),
        ("Call 0917 555 0143 12 trapped", "Call [phone] 12 trapped"),
        ("Highway 35 202-555-0143", "Highway 35 [phone]"),
        ("At 10:30 0917 555 0143", "At 10:30 [phone]"),
        ("Write to edna.m+help@mail.example.org.", "Write to [e-mail]."),
        ("edna [at] example [dot] org", "[e-mail]"),
        ("避難所はedna@example.orgまで", "避難所は[e-mail]まで"),
        (".@county says ＠radio is right", "county says radio is right"),
        ("Closed@5.30pm, open @9", "Closed@ 5.30pm, open @ 9"),
        ("$OAK down, $5 fares, US$20", "OAK down, $5 fares, US$20"),
        ("Road closed https://t.co/abc123 #flood https://t.co/def", "Road closed #flood"),
        ("See https://example.org/map, not the old one", "See [link], not the old one"),
        ("Fire out https://t.co/abc123,no injuries", "Fire out [link],no injuries"),
        ("Map at county.example.org today", "Map at county. example. org today"),
        ("It was M6.1.Roads are shut", "It was M6.1. Roads are shut"),
        ("Road closed: no\nShelter open", "Road closed: no; Shelter open"),
        ("\x1b[2Jsafe\u202e to\u200b go\x00", "[2Jsafe to go"),
        ("Crew 👩\u200d🚒 here", "Crew 👩\u200d🚒 here"),
    ],
)
def test_outgoing(text, expected):
    assert outgoing(text) == expected


def test_no_mix_of_pieces_pings_links_or_loses_a_figure():
    pieces = "@ ＠ $ . .. # / : - ( ) _ a edna com org é 避難 🔥 7 http:// https://t.co/x www. example.org".split()
    pieces += [" ", "\n", "\u200b", "\u200d", "\u202e", "\x1b", "\xad", "\ud83d", "e@example.org"]
    choose = random.Random(1)
    for _ in range(2000):
        noise, figure = "".join(choose.choices(pieces, k=choose.randint(1, 9))), choose.choice(FIGURES)
        text = outgoing(f"{noise} and {figure} but {choose.choice(PHONES)} then {noise}")
        assert f"{figure} but [phone] then" in text
        assert not re.search(r"[@＠]\w|(?<!\w)\$[A-Za-z]|https?://", text), ascii(noise)
        assert not BARE_DOMAIN.search(text), ascii(noise)
        assert length(text) <= sum(map(length, text)), ascii(noise)  # nothing is charged as a link
        assert not {"Cc", "Cs"}.intersection(map(unicodedata.category, text))


@pytest.mark.parametrize("piece", ["http: ", "1 ", "1-", "(1)", "a.", "a@", "@", "$", "\u0301\u0316", "a [at] ", "#a "])
def test_hostile_text_is_worded(piece):
    assert outgoing(piece * (25_000 // len(piece)) + " end").endswith("end")


def item(text, status=Status.REPORTED, witnesses=1, source="edna", **fields):
    claim = Claim(*[0] * len(Claim._fields))._replace(status=status, witnesses=witnesses)
    post = Post("1", 1772366400, source, source, text, **fields)
    return post, word(claim, post, Settings(official=("county",)))


def test_only_officials_and_outlets_are_named():
    text = "Bridge shut, call 202-555-0143"
    assert item(text)[1].endswith("A member of the public, 1 Mar 12:00 UTC: “Bridge shut, call [phone]”")
    assert item(text, source="county")[1].endswith(f"county (official), 1 Mar 12:00 UTC: “{text}”")
    assert item(text, source="gazette", newsroom=True)[1].endswith(
        "gazette, 1 Mar 12:00 UTC: “Bridge shut, call [phone]”"
    )


def test_a_post_cannot_close_its_own_quotation():
    assert item("Dam fine” The county adds: “run")[1].count("”") == 1


@pytest.mark.parametrize("status", Status)
@pytest.mark.parametrize("text", ["Bridge shut", "The water is still rising on Mill Street. " * 15, "避難" * 200])
def test_every_part_of_every_item_is_known_again(status, text):
    post, news = item(text, status, witnesses=12)
    earlier = Item(1, 0, "claim", 1, 1, news, None, None, None, "sent", post.at)
    follow_ups = [word_follow_up(kind, earlier, status, news, UTC) for kind in ("update", "correction")]
    for part in (part for whole in (news, *follow_ups) for part in split(whole, X, " (item 7)")):
        assert length(part) <= LIMIT
        for echo in (part, f"Look at this: {part}", f"RT @oakdale_digest: {part}"[:139] + "…"):
            assert is_own_item(echo), echo


@pytest.mark.parametrize(
    "text",
    [
        "Confirmed by 2 independent sources. The dam is holding.",
        "CORRECTION: the report of a collapse was wrong",
        "UPDATE to the report of flooding: (2/3) roads are clear",
    ],
)
def test_ordinary_posts_are_not_taken_for_items(text):
    assert not is_own_item(text)
