"""`dashboard`."""

from cli.events import EventName, open_event


def dashboard(event: EventName = None) -> None:
    """Watch and review an event as it unfolds. Press ? in it for the keys.

    Example: calmwire dashboard --event river-flood
    """
    from cli.dashboard.launch import watch

    db, found, _ = open_event(event)
    db.close()
    watch(found.name)
