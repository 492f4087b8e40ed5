"""`erase`."""

import sys
import time
from typing import Annotated

import typer

from bot.text.plain import counted
from cli.output import note
from store import events, posts
from store.database import connect, default_path
from store.errors import CalmwireError


def erase(
    event: Annotated[str | None, typer.Option(metavar="NAME", help="With --account, only from this event.")] = None,
    account: Annotated[str | None, typer.Option(metavar="@NAME", help="A handle, or a source's id.")] = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase an event, or one account's posts. It cannot be undone.

    Example: calmwire erase --account @someone
    """
    from bot.review import erasure

    if not event and not account:
        raise CalmwireError("Say what to erase, with --event NAME or --account @NAME.")
    db = connect(default_path())
    chosen = [events.get(db, name) for name in ([event] if event else events.names(db))]
    if account is not None:
        if not (count := erasure.posts_of(db, chosen, account)):
            raise CalmwireError(f"No post of {account!r} is stored. `calmwire posts` shows how sources are named.")
        what = f"{counted(count, 'post')} of {account}"
    else:
        what = f"the event {event} and its {posts.count(db, chosen[0].id):,} posts"
    if not yes and not sys.stdin.isatty():
        raise CalmwireError(f"This would erase {what} for good. Add --yes to go ahead.")
    if not yes:
        note(f"This erases {what} for good.")
        typer.confirm("Go ahead?", abort=True, err=True)
    if account is not None:
        erasure.erase_account(db, chosen, account, int(time.time()))
    else:
        erasure.erase_event(db, chosen[0], int(time.time()))
    note(f"Erased {what}.")
