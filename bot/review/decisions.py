"""A person's decisions on waiting items."""

from bot.digest.wording import outgoing
from store import events, items
from store.database import Database, writing
from store.errors import CalmwireError
from store.items import Item, State

LONGEST_EDIT = 2000


def waiting(db: Database, event: int) -> list[Item]:
    """Corrections come first."""
    return sorted(items.every(db, event, State.WAITING), key=lambda item: item.kind == "claim")


def waiting_elsewhere(db: Database, event: int) -> list[str]:
    """The names of the other events that have items waiting."""
    others = (events.get(db, name) for name in events.names(db))
    return [other.name for other in others if other.id != event and waiting(db, other.id)]


def decide(db: Database, event: int, item_id: int, verdict: State, *, as_read: str | None = None) -> None:
    """`as_read` is the text that the reviewer saw."""
    _change(db, event, item_id, verdict, None, as_read)


def edit(db: Database, event: int, item_id: int, text: str, *, as_read: str | None = None) -> Item:
    """The item goes on waiting. Its new text loses links and pings, but the reviewer may give a phone number."""
    if len(text) > LONGEST_EDIT:
        raise CalmwireError(f"The new text is over {LONGEST_EDIT:,} characters long. Shorten it.")
    if not (text := outgoing(text.encode(errors="replace").decode(), keep_contacts=True)):
        raise CalmwireError("The new text is empty. To drop the item, reject it.")
    return _change(db, event, item_id, State.WAITING, text, as_read)


def require_waiting(item: Item) -> None:
    if item.state != State.WAITING:
        raise CalmwireError(f"Item {item.id} is no longer waiting: it is {item.state}.")


def _change(db: Database, event: int, item_id: int, state: State, text: str | None, as_read: str | None) -> Item:
    with writing(db):
        item = next((item for item in items.every(db, event) if item.id == item_id), None)
        if not item:
            raise CalmwireError(f"This event has no item {item_id}. `calmwire review --list` shows those that wait.")
        require_waiting(item)
        if as_read not in (None, item.text):
            raise CalmwireError(f"Someone has just edited item {item_id}. Read it again.")
        items.save(db, item := item._replace(state=state, text=text or item.text))
    return item
