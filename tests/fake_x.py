"""A loopback stand-in for X's API, with its paging, prices and refusals, for the real tweepy client."""

import html
import itertools
import re
import unicodedata
from datetime import datetime

from fake_server import FakeServer, stamp

EPOCH_MS = 1288834974657
WEEK = 7 * 86400
PROBLEMS = "https://api.twitter.com/2/problems/"
LINK = re.compile(r"(?:https?://|\b(?:[a-z0-9-]+\.)+(?=(?:com|org|net|gov|co|uk)\b))\S*[\w/]", re.I)
NEW_NAMES = {
    "note_tweet": "note_post",
    "referenced_tweets": "referenced_posts",
    "edit_history_tweet_ids": "edit_history_post_ids",
    "retweet_count": "repost_count",
    "tweets": "posts",
}


def problem(status, title, detail, kind=None, **extra):
    shape = {"type": PROBLEMS + kind} if kind else {"type": "about:blank", "status": status}
    return status, {"title": title, "detail": detail, **shape, **extra}


def forbidden(detail):
    return problem(403, "Forbidden", detail)


FAULTS = {
    "unavailable": problem(503, "Service Unavailable", "Service Unavailable"),
    "rate_limit": problem(429, "Too Many Requests", "Too Many Requests"),
    "usage_cap": problem(
        429,
        "UsageCapExceeded",
        "Usage cap exceeded: Monthly product cap",
        "usage-capped",
        period="Monthly",
        scope="Product",
        account_id=1,
        product_name="standard-basic",
    ),
    "no_credit": problem(
        402,
        "CreditsDepleted",
        "Your enrolled account [1] does not have any credits to fulfill this request.",
        "credits",
    ),
    "spend_cap": problem(
        403,
        "SpendCapReached",
        "Your enrolled account [1] has reached its billing cycle spend cap. "
        "API requests will be blocked until the next cycle begins on 2099-01-01.",
        "credits",
        reset_date="2099-01-01",
    ),
    "reply_barred": forbidden("You can only reply to or quote posts where you are mentioned or are the author."),
    "parent_unseen": forbidden("You attempted to reply to a Tweet that is deleted or not visible to you."),
    "read_only": problem(
        403,
        "Forbidden",
        "Your client app is not configured with the appropriate oauth1 app permissions for this endpoint.",
        "oauth1-permissions",
    ),
    "invalid": problem(
        400, "Invalid Request", "One or more parameters to your request was invalid.", "invalid-request"
    ),
    "only_errors": (200, {"errors": [{"title": "Internal Error", "detail": "Something went wrong."}]}),
    "odd_body": (502, ["Bad Gateway"]),
    "not_json": (200, "<html><body>Something went wrong.</body></html>"),
}


class BadParameter(Exception):
    """Takes the parameter's name and X's message."""


def id_at(seconds):
    return (int(seconds * 1000) - EPOCH_MS) << 22


def weight(text):
    """Kept apart from the bot's counter so that each checks the other. Joined emoji count too high."""
    text = re.sub("[\ufe0f\U0001f3fb-\U0001f3ff]", "", LINK.sub("x" * 23, unicodedata.normalize("NFC", text)))
    text = re.sub("[\U0001f1e6-\U0001f1ff]{2}", "xx", text)  # a flag
    return len(text) + len(re.findall("[^\0-\u10ff\u2000-\u200d\u2010-\u201f\u2032-\u2037]", text))


def as_shown(text):
    """Return text as X hands it back, escaped and with t.co links, and the links' entities."""
    urls = []

    def shorten(match):
        short, target = f"https://t.co/{len(urls):010}", html.unescape(match[0])
        urls.append({"url": short, "expanded_url": target if "://" in target else f"http://{target}"})
        return short

    return LINK.sub(shorten, html.escape(text, quote=False)), {"entities": {"urls": urls}} if urls else {}


def pick(item, always, asked):
    return {key: value for key, value in item.items() if key in always or key in asked.split(",")}


def renamed(value):
    if isinstance(value, dict):
        return {NEW_NAMES.get(key, key): renamed(inner) for key, inner in value.items()}
    return [renamed(inner) for inner in value] if isinstance(value, list) else value


class FakeX(FakeServer):
    faults = FAULTS

    def __init__(self, new_names=False):
        super().__init__()
        self.new_names, self.posted, self.bill = new_names, [], 0.0
        self._posts, self._texts, self._users = {}, {}, {}
        self._serial = itertools.count(1)
        self.me = self._user("calmwire")
        names = ("X_BEARER_TOKEN", "X_API_KEY", "X_API_SECRET", "X_ACCESS_TOKEN", "X_ACCESS_TOKEN_SECRET")
        self.env = {"X_API_URL": self.url} | {name: f"fake-{name.lower()}-value" for name in names}
        # A real access token starts with its user's id, and tweepy relies on that.
        self.env["X_ACCESS_TOKEN"] = f"{self.me['id']}-{self.env['X_ACCESS_TOKEN']}"

    def rate_headers(self, limited):
        reset = int(self.now()) + (self.rate_reset_s if limited else 900)
        return {"x-rate-limit-limit": 450, "x-rate-limit-remaining": 0 if limited else 449, "x-rate-limit-reset": reset}

    def edit(self, post_id, text):
        """An edit is a new post. Search then finds only that one."""
        with self._lock:
            old = self._posts[post_id]
            [source] = [name for name, user in self._users.items() if user["id"] == old["author_id"]]
            new_id = self.add(text, source, age=0)
            old["edit_history_tweet_ids"].append(new_id)
            self._posts[new_id]["edit_history_tweet_ids"] = old["edit_history_tweet_ids"]
            return new_id

    def delete(self, post_id):
        with self._lock:
            del self._posts[post_id]

    def made_at(self, post_id):
        return datetime.fromisoformat(self._posts[post_id]["created_at"]).timestamp()

    def add(self, text, source="name", age=60, reply_to=None):
        """Add a searchable post made `age` seconds ago and return its id."""
        with self._lock:
            made = self.now() - age
            post_id = str(id_at(made) + next(self._serial))
            shown, entities = as_shown(text)
            post = {
                "id": post_id,
                "text": shown,
                "edit_history_tweet_ids": [post_id],
                "created_at": stamp(made),
                "author_id": self._user(source)["id"],
                "conversation_id": self._posts.get(reply_to, {}).get("conversation_id", reply_to or post_id),
                "lang": "en",
                "public_metrics": {"retweet_count": 0, "reply_count": 0, "like_count": 0, "quote_count": 0},
            }
            if len(html.unescape(shown)) > 280:
                cut = html.escape(html.unescape(shown)[:279], quote=False) + "…"
                post |= {"text": cut, "note_tweet": {"text": shown, **entities}}
            else:
                post |= entities
            if reply_to:
                post["referenced_tweets"] = [{"type": "replied_to", "id": reply_to}]
            self._posts[post_id], self._texts[post_id] = post, f"{text} from:{source} ".casefold()
            return post_id

    def _user(self, name):
        user = {
            "id": str(1000 + len(self._users)),
            "username": name,
            "name": name.title(),
            "description": "",
            "created_at": "2015-03-01T12:00:00.000Z",
            "public_metrics": {"followers_count": 300, "following_count": 200, "tweet_count": 4000},
        }
        return self._users.setdefault(name, user)

    def _charge(self, dollars):
        self.bill = round(self.bill + dollars, 6)

    def route(self, method, path, headers):
        auth = headers.get("Authorization", "")
        bearer = auth == f"Bearer {self.env['X_BEARER_TOKEN']}"
        signed = (
            auth.startswith("OAuth ")
            and f'oauth_consumer_key="{self.env["X_API_KEY"]}"' in auth
            and f'oauth_token="{self.env["X_ACCESS_TOKEN"]}"' in auth
        )
        route, allowed, act = {
            "GET /2/tweets/search/recent": ("search", bearer, self._search),
            "GET /2/tweets": ("lookup", bearer, self._look_up),
            "POST /2/tweets": ("post", signed, self._post),
            "GET /2/users/me": ("me", signed, self._me),
            f"GET /2/users/{self.me['id']}/tweets": ("timeline", bearer or signed, self._timeline),
        }.get(f"{method} {path}", (None, True, lambda params: problem(404, "Not Found", "Not Found")))
        if not allowed:
            return None, lambda params: problem(401, "Unauthorized", "Unauthorized")
        return route, lambda params: self._act(act, params)

    def route_for(self, route, params):
        return "officials" if params.get("query", "").startswith("from:") else route

    def odd(self, fault, params):
        assert fault == "empty_page", fault
        token = params.get("next_token") or params.get("pagination_token") or f"{2**63:x}"
        return 200, {"meta": {"result_count": 0, "next_token": token}}

    def _act(self, act, params):
        try:
            status, body = act(params)
        except BadParameter as error:
            name, message = error.args
            errors = [{"parameters": {name: [params.get(name, "")]}, "message": message}]
            detail = "One or more parameters to your request was invalid."
            status, body = problem(400, "Invalid Request", detail, "invalid-request", errors=errors)
        return status, renamed(body) if self.new_names else body

    def _look_up(self, params):
        ids = params["ids"].split(",")
        body = self._page([key for key in ids if key in self._posts], params | {"max_results": "100"}, 1, 0.005)[1]
        del body["meta"]
        gone = {"resource_type": "tweet", "title": "Not Found Error", "type": PROBLEMS + "resource-not-found"}
        errors = [gone | {"resource_id": key} for key in ids if key not in self._posts]
        return 200, body | ({"errors": errors} if errors else {})

    def _me(self, params):
        self._charge(0.01)
        return 200, {"data": pick(self.me, ("id", "name", "username"), params.get("user.fields", ""))}

    def _post(self, params):
        text, parent = params.get("text", ""), params.get("reply", {}).get("in_reply_to_tweet_id")
        if not text.strip():
            raise BadParameter("text", "Please include either text or media in your Tweet.")
        if weight(text) > 280:
            raise BadParameter("text", "Your Tweet text is too long.")
        if len(re.findall(r"(?<!\S)\$[A-Za-z]{1,6}\b", text)) > 1:
            return forbidden("Posts are limited to a maximum of one cashtag.")
        if any(text == earlier["text"] for earlier in self.posted):
            return forbidden("You are not allowed to create a Tweet with duplicate content.")
        if parent and parent not in self._posts:
            return FAULTS["parent_unseen"]
        post_id = self.add(text, self.me["username"], 0, parent)
        self.posted.append({"id": post_id, "text": text, "reply_to": parent})
        self._charge(0.2 if LINK.search(text) else 0.015)
        return 201, {"data": pick(self._posts[post_id], ("id", "text"), "")}

    def _timeline(self, params):
        own = [key for key, post in self._posts.items() if post["author_id"] == self.me["id"]]
        return self._page(own, params, fewest=5, price=0.001)

    def _search(self, params):
        now, query = self.now(), params.get("query", "")
        # Other operators and negations are ignored; a post matches if it holds any term.
        words = re.findall(r'-?"[^"]*"|[^\s()]+', query)
        terms = [word.strip('"').casefold() for word in words if not re.match(r"OR$|-|\w+:", word)]
        terms += [f"{word.casefold()} " for word in words if word.startswith("from:")]
        if not terms or len(query) > 512:
            raise BadParameter("query", "The query must hold a keyword and at most 512 characters.")
        ids, times = params.keys() & {"since_id", "until_id"}, params.keys() & {"start_time", "end_time"}
        if ids and times:
            mix = "Invalid use of 'since_id' or 'until_id' in conjunction with 'start_time' or 'end_time'."
            raise BadParameter(min(ids), mix)
        oldest, since = id_at(now - WEEK), stamp(now - WEEK, "%Y-%m-%dT%H:%MZ")
        for name in sorted(ids | times):
            bound = self._bound(params, name)
            if name in ids and bound < oldest:
                advice = f"Please use a '{name}' that is larger than {oldest}"
                raise BadParameter(name, f"'{name}' must be a tweet id created after {since}. {advice}")
            if bound < oldest:
                raise BadParameter(name, f"Invalid '{name}'. '{name}' must be on or after {since}")
            if name in times and bound > id_at(now - 10):
                raise BadParameter(name, f"'{name}' must be a minimum of 10 seconds prior to the request time.")
        newest = 2**63 if ids or times else id_at(now - 30)
        latest = (key for key, post in self._posts.items() if post["edit_history_tweet_ids"][-1] == key)
        recent = [key for key in latest if oldest <= int(key) < newest]
        found = [key for key in recent if any(term in self._texts[key] for term in terms)]
        return self._page(found, params, fewest=10, price=0.005)

    def _bound(self, params, name, default=None):
        """Read a parameter as a number; a time or a page token becomes the id it stands for."""
        if name not in params:
            return default
        try:
            if name.endswith("_time"):
                return id_at(datetime.strptime(params[name], "%Y-%m-%dT%H:%M:%S%z").timestamp())
            return int(params[name], 16 if name.endswith("_token") else 10)
        except ValueError:
            raise BadParameter(name, f"The `{name}` query parameter value is not valid") from None

    def _page(self, ids, params, fewest, price):
        size = self._bound(params, "max_results", 10)
        if not fewest <= size <= 100:
            raise BadParameter("max_results", f"The `max_results` value is not between {fewest} and 100")
        low = max(self._bound(params, "since_id", 0) + 1, self._bound(params, "start_time", 0))
        ceilings = ("until_id", "end_time", "next_token", "pagination_token")
        high = min(self._bound(params, name, 2**63) for name in ceilings)
        ids = sorted((key for key in ids if low <= int(key) < high), key=int, reverse=True)
        posts = [self._posts[key] for key in ids[:size]]
        if not posts:
            return 200, {"meta": {"result_count": 0}}
        meta = {"newest_id": posts[0]["id"], "oldest_id": posts[-1]["id"], "result_count": len(posts)}
        if len(ids) > size:
            meta["next_token"] = f"{int(posts[-1]['id']):x}"
        expansions, fields = params.get("expansions", "").split(","), params.get("tweet.fields", "")
        always = ("id", "text", "edit_history_tweet_ids", *(name.split(".")[0] for name in expansions))
        users, parents = [], []
        if "author_id" in expansions:
            authors, asked = {post["author_id"] for post in posts}, params.get("user.fields", "")
            users = [pick(u, ("id", "name", "username"), asked) for u in self._users.values() if u["id"] in authors]
        if "referenced_tweets.id" in expansions:
            cited = {link["id"] for post in posts for link in post.get("referenced_tweets", ())}
            parents = [pick(post, always, fields) for key, post in self._posts.items() if key in cited]
        self._charge(price * len(posts) + 0.01 * len(users) + 0.005 * len(parents))
        body = {"data": [pick(post, always, fields) for post in posts], "meta": meta}
        includes = {name: items for name, items in (("users", users), ("tweets", parents)) if items}
        return 200, body | ({"includes": includes} if includes else {})
