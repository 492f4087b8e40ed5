"""Labels, and the measures that rest on them."""

import json
from pathlib import Path

import numpy as np
import pytest
from conftest import archive, calmwire, tweet

from bot.evaluation.compare import measures
from bot.evaluation.labels import Label, read
from bot.settings import Method
from store.errors import CalmwireError

LABELS = Path("flood.labels.csv")
POSTS = [
    "Police have closed the Mill Street bridge",
    "Twelve people injured in warehouse explosion, officials say",
    "Evacuation ordered for Hilltop district, shelter open at school",
    "Power outage affects 4,000 homes after substation floods",
    "Praying for everyone, my heart is broken, so sad",
    "omg I hate this, terrified and crying",
    "Earthquake of magnitude 6.1 reported near coast",
]


def labels(text):
    LABELS.write_bytes(text.encode())
    return read(LABELS)


@pytest.fixture
def flood():
    return archive(Path("flood.jsonl"), [tweet(n, text, n) for n, text in enumerate(POSTS, 1)])


def test_the_measures_on_a_case_worked_by_hand():
    # 3 hits, 1 false alarm, 2 misses and 4 right refusals
    said, truth = np.array([[1, 1, 1, 1, 0, 0, 0, 0, 0, 0], [1, 1, 1, 0, 1, 1, 0, 0, 0, 0]], bool)
    assert measures(said, truth) == (0.75, 0.6, 0.667, 0.7)
    assert measures(said & False, truth) == (0, 0, 0, 0.5)


def test_the_command_on_a_case_worked_by_hand(flood):
    # Posts 1 to 4 read as neutral and 5 and 6 as moody: 2 hits, 2 false alarms, 1 miss and 1 right refusal.
    # Of the seven claims, 1 and 5 are valuable, and 7 has no label.
    labels("post_id,voice,veracity\n1,report,true\n2,report,false\n3,moody,\n4,other,\n5,report,\n6,moody,\n99,moody,")
    done = calmwire("evaluate", flood, "--json")
    results = {result["method"]: result for result in json.loads(done.stdout)}
    assert list(results) == list(Method)
    expected = {"precision": 0.5, "recall": 0.667, "f1": 0.571, "accuracy": 0.5, "judged": 6}
    assert results["pooled"].items() >= expected.items()
    assert {(result["valuable"], result["unlabelled"]) for result in results.values()} == {(0.286, 1)}
    assert results["msem"]["steps"] > 0 and results["voting"]["steps"] is None
    assert "Only 6 of the 7 labels" in done.stderr
    assert not Path("calmwire.db").exists()


def test_a_repost_takes_its_originals_label_and_a_bad_row_is_told_after_the_table():
    labels("post_id,voice\n1,report")
    rows = [tweet(2, "RT", retweeted_status=tweet(1, POSTS[0])), {}]
    done = calmwire("evaluate", archive(Path("flood.jsonl"), rows), fails=True)
    assert "pooled\t1.00\t1.00\t1.00\t1.00\t1.00" in done.stdout
    assert "No label has a veracity" in done.stderr and "line 2" in done.stderr


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ("99,report", [], "No label is for a post"),
        ("1,", [], "has a voice"),
        ("1,report", ["--event", "x"], "no event"),
    ],
)
def test_nothing_to_measure_is_no_table_of_zeros(flood, rows, options, message):
    labels(f"post_id,voice\n{rows}")
    done = calmwire("evaluate", flood, *options, fails=True)
    assert message in done.stderr and not done.stdout


@pytest.mark.parametrize(
    ("label", "valuable"),
    [
        (("report", "", ""), True),
        (("report", "true", "asserts"), True),
        (("report", "false", "denies"), True),
        (("report", "true", "denies"), False),
        (("report", "false", ""), False),
        (("report", "unverified", "asserts"), False),
        (("moody", "true", "asserts"), False),
    ],
)
def test_valuable_is_neutral_and_correct(label, valuable):
    assert Label(*label).valuable is valuable


@pytest.mark.parametrize(
    "text",
    [
        "post_id,voice,veracity\n1,report,true\n2,moody\n1,report,true\n",
        "\ufeffOur labels\r\n\r\nPost ID;Voice;Veracity\r\n'1;Report;TRUE\r\n;;\r\n2;moody;NA\r\n",
        'text\tveracity\tpost_id\tvoice\n"two\nlines"\ttrue\t1\treport\na\u2028b\t\t2\tmoody',
    ],
)
def test_labels_as_spreadsheets_save_them(text):
    assert labels(text) == {"1": Label("report", "true", ""), "2": Label("moody", "", "")}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "needs a header row"),
        ("Title\npost_id,voice\n1,report\n2,calm", "line 4: voice is 'calm'"),
        ("post_id,voice\n5.8E+17,report", "rounded the id"),
        ("post_id,voice\n580319078155468800.0,report", "rounded the id"),
        ("post_id,voice\n1 report", "only one cell"),
        ("post_id,voice\n,report", "post_id is empty"),
        ("post_id,voice\n1,report\n1,moody", "labelled twice"),
        ('post_id,text,voice\n1,"Fire,report\n2,Flood,report', "line 2: its quotes do not pair up"),
    ],
)
def test_a_bad_label_is_named(text, message):
    with pytest.raises(CalmwireError, match=message):
        labels(text)
