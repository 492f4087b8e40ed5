"""Each tool's way of writing the same fictional posts."""

import csv
import io
import json

import pytest
from conftest import START, tweet
from importing import imported, lines, run, save, x_id
from typer.testing import CliRunner

from cli.main import app

ID, PARENT = x_id(), x_id(START - 600)
TEXT, ESCAPED = "Mill & Bank closed\nstay away", "Mill &amp; Bank closed\nstay away"
LONG = "The bridge is closed. " * 20 + "Do not cross."
ISO, V1 = "2026-03-01T12:00:00+00:00", "Sun Mar 01 12:00:00 +0000 2026"
ADDRESS, LINK = f"https://twitter.com/ana/status/{ID}", "https://county.example/flood"
DID, NOTE = "did:plc:ana", "at://did:plc:ana/app.bsky.feed.post/3mfyo2ujk2222"
RECORD = {"text": TEXT, "createdAt": ISO, "reply": {"parent": {"uri": "at://did:plc:bo/app.bsky.feed.post/1"}}}


def table(*rows):
    """From a dictionary for each row."""
    writer = csv.DictWriter(text := io.StringIO(), rows[0])
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


def graphql(post_id=ID, name="ana", text=ESCAPED, profile="legacy", **legacy):
    user = {"id": "VXNlcjo3", "rest_id": "7", profile: {"screen_name": name}}
    legacy |= {"id_str": post_id, "created_at": V1, "full_text": text}
    return {"rest_id": post_id, "core": {"user_results": {"result": user}}, "legacy": legacy}


def timeline(*results):
    entries = [{"content": {"itemContent": {"tweet_results": {"result": result}}}} for result in results]
    others = [{"content": {"cursorType": "Top"}}, {"content": {"header": {"text": "Who to follow"}}}]
    return {"data": {"search": {"timeline": {"instructions": [{"entries": entries + others}]}}}}


REPLY = graphql(in_reply_to_status_id_str=PARENT) | {"quoted_status_result": {"result": graphql("5", "bo", "Other")}}
# fmt: off
ON_X = {
    "search 2013": (None, lines({"results": [{
        "id": int(ID), "id_str": ID, "from_user": "ana", "from_user_name": "Ana F", "text": ESCAPED,
        "created_at": "Sun, 01 Mar 2026 12:00:00 +0000", "source": "&lt;a&gt;web"}]})),
    "snscrape": (PARENT, lines({
        "url": ADDRESS, "date": ISO, "rawContent": ESCAPED, "renderedContent": "short", "id": int(ID),
        "user": {"username": "ana", "id": 7, "displayname": "Ana F"}, "inReplyToTweetId": int(PARENT),
        "retweetedTweet": None, "quotedTweet": {"id": 5, "content": "Other", "date": ISO}})),
    "snscrape through pandas": (None, table({
        "": 0, "url": ADDRESS, "date": ISO, "content": ESCAPED, "id": ID, "user": {"username": "ana", "id": 7}})),
    "graphql": (PARENT, json.dumps(timeline(REPLY), indent=1)),
    "graphql, newer": (None, lines(timeline({"tweet": graphql(profile="core")}), timeline())),
    "zeeschuimer": (PARENT, lines({"id": 351, "item_id": ID, "timestamp_collected": 1, "data": REPLY})),
    "wrapped": (None, lines({"tweet": tweet(ID, ESCAPED, source="ana")})),
    "twarc-csv": (PARENT, table({
        "id": ID, "referenced_tweets.replied_to.id": PARENT, "author_id": 7, "created_at": ISO, "source": "Web App",
        "text": ESCAPED.replace("\n", "\\n"), "author.username": "ana", "author.name": "Ana F", "__twarc.version": 2})),
    "twint": ("@bo", table({
        "id": ID, "conversation_id": PARENT, "created_at": "2026-03-01 04:00:00 PST", "date": "2026-03-01",
        "time": "04:00:00", "timezone": "-0700", "username": "ana", "name": "Ana F", "tweet": ESCAPED, "urls": [],
        "link": ADDRESS, "retweet": False, "reply_to": [{"screen_name": "bo", "id": "8"}]})),
    "rtweet": (PARENT, table({
        "user_id": "x7", "status_id": f"x{ID}", "created_at": "2026-03-01 12:00:00", "screen_name": "ana",
        "text": ESCAPED, "source": "Web App", "reply_to_status_id": f"x{PARENT}", "retweet_status_id": "NA"})),
    "GetOldTweets3": ("@bo", table({
        "username": "ana", "to": "bo", "text": ESCAPED, "id": ID, "permalink": ADDRESS, "date": ISO, "urls": ""})),
    "GetOldTweets, in local time": (
        None, f'username;date;retweets;text;permalink\nana;2026-03-01 09:00;0;"{ESCAPED}";{ADDRESS}'),
    "json_normalize": (None, table({
        "id": "1.2e+18", "id_str": ID, "created_at": V1, "text": "Mill…", "extended_tweet.full_text": ESCAPED,
        "user.name": "Ana F", "user.screen_name": "ana", "user.created_at": V1, "retweeted_status.id": ""})),
    "pandas, by columns": (None, json.dumps(
        {"tweet_id": {"0": int(ID)}, "date": {"0": START * 1000}, "text": {"0": ESCAPED}, "user": {"0": "ana"}})),
    "pandas, split": (None, json.dumps(
        {"columns": ["tweet_id", "date", "text", "user"], "index": [0], "data": [[int(ID), ISO, ESCAPED, "ana"]]})),
    "a script that wrote bytes": (None, table({"tweet_id": ID, "user": "ana", "text": ESCAPED.encode()})),
    "mongoexport": (None, lines({"_id": {"$oid": "5a"}, "id": {"$numberLong": ID}, "created_at": {"$date": ISO},
        "text": ESCAPED, "user": {"screen_name": "ana"}, "retweet_count": 0})),
    "Brandwatch": (PARENT, table({
        "Query Id": 1, "Date": "2026-03-01 12:00:00.0", "Url": ADDRESS, "Author": "ana", "Full Text": TEXT,
        "Twitter Reply to": f"http://twitter.com/bo/statuses/{PARENT}", "Twitter Retweet of": ""})),
    "Meltwater": (None, table({
        "Date": "01-Mar-2026 01:00PM", "URL": ADDRESS, "Opening Text": "", "Hit Sentence": TEXT, "Source": "Twitter",
        "Influencer": "@ana", "Tweet Id": f'"{ID}"'})),
    "NodeXL": (PARENT, table({
        "Vertex 1": "ana", "Vertex 2": "bo", "ID": 3, "Tweet": TEXT, "Tweet Date (UTC)": "3/1/2026 12:00",
        "Date": "3/1/2026", "Imported ID": ID, "In-Reply-To Tweet ID": PARENT})),
    "Netlytic": (None, table({
        "id": 1, "guid": ADDRESS, "link": ADDRESS, "author": "ana", "title": "Mill…", "description": ESCAPED,
        "pubdate": "2026-03-01 07:00:00", "source": "Web App"})),
    "Communalytic": (PARENT, table({
        "id": ID, "created_at": ISO, "text": TEXT, "user_screen_name": "ana", "tweet_type": "replied_to",
        "referenced_tweet_id": PARENT})),
    "twitteR": (PARENT, table({
        "text": ESCAPED, "replyToSN": "bo", "created": "2026-03-01 12:00:00", "replyToSID": PARENT, "id": ID,
        "screenName": "ana", "retweetCount": 0})),
    "4CAT": ("@bo", table({
        "id": ID, "timestamp": ISO, "link": ADDRESS, "body": TEXT, "author": "ana", "replied_user": "bo"})),
    "pandas": (None, json.dumps([{"Tweet Id": int(ID), "Datetime": START * 1000, "Text": ESCAPED, "User": "ana"}])),
    "v2 with a handle added": (None, lines({
        "id": ID, "author_id": "7", "username": "ana", "created_at": ISO, "text": ESCAPED, "retweets": 0})),
}
REPOSTS = {
    "academictwitteR": table({"tweet_id": ID, "user_username": "ana", "text": "RT @county: The…", "created_at": ISO,
        "sourcetweet_type": "retweeted", "sourcetweet_id": PARENT, "sourcetweet_text": LONG}),
    "Brandwatch": table({"Date": ISO, "Url": ADDRESS, "Author": "ana", "Full Text": f"RT @county {LONG}",
        "Twitter Retweet of": f"http://twitter.com/county/statuses/{PARENT}"}),
    "graphql": lines(timeline(graphql(text="RT @county: The…", retweeted_status_result={"result": graphql(
        PARENT, "county", "The…") | {"note_tweet": {"note_tweet_results": {"result": {"text": LONG}}}}}))),
    "snscrape": lines({"id": ID, "date": ISO, "content": "RT @county: The…", "user": {"username": "ana"},
        "retweetedTweet": {"id": PARENT, "date": ISO, "content": LONG, "user": {"username": "county"}}}),
    "rtweet": table({"status_id": ID, "created_at": ISO, "screen_name": "ana", "text": "The…",
        "retweet_status_id": PARENT, "retweet_text": LONG, "retweet_screen_name": "county"}),
    "twarc-csv": table({"id": ID, "created_at": ISO, "author.username": "ana", "text": LONG,
        "referenced_tweets.retweeted.id": PARENT, "retweeted_username": "county"}),
}
# fmt: on


@pytest.mark.parametrize("tool", ON_X)
def test_a_post_from_x(tool):
    reply_to, content = ON_X[tool]
    found = imported(content).of("id", "source", "at", "text", "reply_to", "platform", "original_source")
    assert found == [(ID, "ana", START, TEXT, reply_to, "x", None)]


@pytest.mark.parametrize("tool", REPOSTS)
def test_a_repost_keeps_its_original(tool):
    found = imported(REPOSTS[tool]).of("id", "source", "writer", "words", "original_id")
    assert found == [(ID, "ana", "county", LONG, PARENT)]


def test_a_row_keeps_its_link_its_quotation_and_what_marks_a_newsroom():
    row = {"username": "MillbrookNews", "name": "Millbrook News", "user_description": "Local news from Millbrook"}
    row |= {"user_followers": 90_000, "user_created": ISO, "date": ISO, "text": "Closed", "to": "bo"}
    found = imported(table(row | {"urls": f"https://x.com/bo/status/{PARENT} https://t.co/a {LINK}"}))
    assert found.of("link", "quote_of", "reply_to", "newsroom", "joined") == [(LINK, PARENT, None, True, START)]


def test_an_accounts_archive_gives_its_tweets_and_nothing_private():
    mine = {"tweet": {"id_str": ID, "created_at": V1, "full_text": ESCAPED, "source": "<a>Web</a>"}}
    private = {"messageCreate": {"id": "9", "text": "Private", "createdAt": ISO}}
    for name, value in (("tweets", mine), ("direct_messages", private)):
        save(f"mine/data/{name}.js", f"window.YTD.{name}.part0 = {json.dumps([value], indent=2)}")
    assert run("import", "mine/data/tweets.js").of("source", "text") == [("unknown", TEXT)]
    save("mine/data/account.js", 'window.YTD.account.part0 = [{"account": {"username": "ana", "accountId": "7"}}]')
    assert run("import", "mine").of("id", "source", "source_id", "at") == [(ID, "ana", "7", START)]
    assert "which is tweets.js" in run("import", "mine/data/direct_messages.js").problem


def test_bluesky_views_feeds_and_frames():
    view = {"uri": NOTE, "author": {"did": DID, "handle": "ana.example"}, "record": RECORD, "indexedAt": ISO}
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": NOTE[-13:], "record": RECORD}
    like = {"did": DID, "time_us": 1, "commit": {"collection": "app.bsky.feed.like", "record": {}}}
    parent = view | {"uri": NOTE[:-1] + "3"}
    for source, content in (
        ("ana.example", lines({"posts": [view]})),
        ("ana.example", lines({"feed": [{"post": view, "reply": {"parent": parent}}]})),
        (DID, lines({"uri": NOTE, "record": RECORD})),
        (DID, lines(like, {"did": DID, "time_us": (START + 5) * 10**6, "commit": commit})),
        (DID, lines({"payload": commit | {"did": DID, "seq": 1, "time": ISO}})),
    ):
        found = imported(content).of("id", "source", "at", "text", "reply_to", "platform", "public")
        assert found == [(NOTE, source, START, TEXT, RECORD["reply"]["parent"]["uri"], "bluesky", True)]


def test_a_backdated_bluesky_post_takes_its_time_from_its_key():
    key = "".join("234567abcdefghijklmnopqrstuvwxyz"[START * 10**6 >> 5 * n & 31] for n in range(10, -1, -1)) + "22"
    view = {"uri": NOTE[:-13] + key, "record": RECORD | {"createdAt": "0000-10-14T15:06:10Z"}}
    assert imported(lines(view)).of("at") == [(START,)]


def test_a_mastodon_timeline():
    status = {"id": "5", "created_at": ISO, "content": "<p>Mill &amp; Bank closed<br>stay away</p>"}
    found = imported(json.dumps([status | {"account": {"acct": "ana@town.example"}, "in_reply_to_id": "4"}]))
    assert found.of("source", "text", "reply_to", "platform") == [("ana@town.example", TEXT, "4", "mastodon")]


def test_a_pheme_tree():
    thread = "pheme/rumours/1"
    save(f"{thread}/source-tweets/1.json", json.dumps(tweet(1, "Fire"), indent=4))
    save(f"{thread}/reactions/2.json", json.dumps(tweet(2, "No", 1, in_reply_to_status_id=1)))
    save(f"{thread}/reactions/._2.json", b"\0\5\x16\7")
    save(f"{thread}/annotation.json", '{"is_rumour": "rumour", "links": [{"link": "https://a.example"}]}')
    save(f"{thread}/structure.json", '{"1": {"2": []}}')
    save(f"{thread}/urls-content/0a1b", "function show(id, text, user) {\n1, 2, 3")
    done = run("import", "pheme")
    assert done.of("id", "reply_to") == [("1", None), ("2", "1")]
    assert "Passed over 3 files with no posts: annotation.json, structure.json, 0a1b" in done.said
    save(f"{thread}/reactions/3.json", '{"id": 3, "te')
    assert "3.json holds no posts that can be read: line 1: the file is cut off" in run("import", "pheme").problem


def test_calmwires_own_export_reads_back_as_json_and_as_csv():
    rows = [
        tweet(1, " NA &amp;lt; <U+00E9>\\n\n", 0, "County OEM"),
        tweet(2, "RT", 1, retweeted_status=tweet(1, "Leave", 0, "county")),
        tweet(3, "", 2, in_reply_to_status_id=1),
        {"id": "4", "created_at": ISO, "text": "NA?"},
    ]
    fields = "id", "at", "source", "source_id", "text", "reply_to", "original_id", "original_source"
    first = imported(lines(*rows), event="first").of(*fields)
    export = CliRunner().invoke(app, ["posts", "--all", "--json", "--event", "first"]).stdout
    for content in (export, table(*json.loads(export))):
        assert imported(content).of(*fields) == first
        assert "0 new" in imported(content, event="first").said


def test_the_same_posts_from_two_tools_are_stored_once():
    done = run("import", *(save(f"{n}.txt", content) for n, (_, content) in enumerate(ON_X.values())))
    assert len(done.posts) == 1 and f"1 new, {len(ON_X) - 1} duplicates" in done.said


def test_an_export_that_is_guarded_against_spreadsheets_reads_back_exactly():
    texts = ["'tis", "@bo &amp; ", "=1+1", "-", "\tTab", " NA", "NA", "a\r\nb\rc", "RT @Ana F: b'x'", "'", "123"]
    rows = [
        {
            "id": f"'{1456010123456780000 + n * 10**4}", "source": "None", "at": ISO,
            "text": "'" * (text[0] in "=+-@\t'") + text, "source_id": "'7", "platform": "x", "reply_to": "'@bo",
            "repost_of": "'5" * text.startswith("RT"), "link": "", "url": ADDRESS, "claim_id": "'1",
        }
        for n, text in enumerate(texts)
    ]  # fmt: skip
    found = imported(table(*rows).encode("utf-8-sig")).of("id", "text", "source", "source_id", "reply_to")
    assert found == [(row["id"][1:], text, "None", "7", "@bo") for row, text in zip(rows, texts, strict=True)]
    assert imported("id,text\n'1,'tis the flood").of("id", "text") == [("1", "'tis the flood")]


def test_json_whose_ids_were_rounded_merges_no_posts():
    rows = [
        {"id": 1456010123456789000, "created_at": V1, "text": name, "user": {"screen_name": name}} for name in "abc"
    ]
    assert sorted(imported(lines(*rows)).of("text")) == [("a",), ("b",), ("c",)]
    replies = [tweet(n, "No", n, in_reply_to_status_id=parent) for n, parent in ((1, 7.0), (2, 1.45601e18))]
    assert imported(lines(*replies)).of("reply_to") == [("7",), ("@unknown",)]
