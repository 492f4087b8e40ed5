"""Where a post can be read on its platform."""

import re

from store.posts import Post

_WEB = re.compile(r"https?://[!#-&(-;=?-\[\]_a-z~]+")  # no space, quote, bracket or control
_ON_BLUESKY = re.compile(r"at://([\w:.%-]+)/app\.bsky\.feed\.post/([\w.~-]+)", re.ASCII)


def link_to(post: Post) -> str | None:
    """Only a web address, whatever a server put in the post."""
    if post.platform == "x" and post.id.isascii() and post.id.isdigit():
        return f"https://x.com/i/status/{post.id}"
    if post.platform == "bluesky" and (parts := _ON_BLUESKY.fullmatch(post.id)):
        return f"https://bsky.app/profile/{parts[1]}/post/{parts[2]}"
    given = {"mastodon": post.uri, "rss": post.link}.get(post.platform)
    return given if given and _WEB.fullmatch(given) else None
