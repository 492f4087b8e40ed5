import pytest

from bot.publish.x_length import length

JOIN = "\u200d"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", 0),
        ("River at 3.5 m by 4 p.m.", 24),
        ("cafe\u0301", 4),
        ("“go” — now…", 12),
        ("避難所", 6),
        ("\ud83d", 2),
        ("https://example.org/floods/2027/river-levels?gauge=12", 23),
        ("See example.gov/shelters.", 28),
        ("(a.co) b.co", 49),
        ("https://example.org/a避難", 27),
        ("https://t.co/abcde12345", 23),
        ("https://t.co/abcde12345-closed", 30),
    ],
)
def test_length(text, expected):
    assert length(text) == expected


@pytest.mark.parametrize(("first", "last"), [(4351, 4351), (8194, 8205), (8208, 8223), (8242, 8247)])
def test_light_ranges_end_where_x_says(first, last):
    assert [length(chr(point)) for point in (first, last, last + 1)] == [1, 1, 2]


@pytest.mark.parametrize(
    "emoji", ["🌊", "⚠\ufe0f", "👍🏿", "🇳🇿", "#\ufe0f\u20e3", f"👩🏽{JOIN}🚒", JOIN.join("👩👩👧👦")]
)
def test_an_emoji_sequence_counts_two(emoji):
    assert length(emoji * 3) == 6


@pytest.mark.parametrize(
    ("text", "at_least"),
    [
        ("go.museum", 23),
        ("https://relief.notatld/" + "a" * 50, 73),
        ("a" * 64 + ".com", 68),
        ("a.com.notatld", 31),
        ("a.com?q=1", 27),
        ("a" * 25 + ".語b.co", 51),
        ("避難example.com", 27),
        ("http://避難.jp", 23),
        ("@" + "a" * 40 + ".com", 45),
        (JOIN.join("🌊🌊🌊"), 8),
    ],
)
def test_doubtful_text_takes_the_higher_count(text, at_least):
    assert length(text) >= at_least
