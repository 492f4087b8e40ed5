"""`sources`."""

import store.claims
from bot.insight import suggestions
from cli import shapes
from cli.events import EventName, read_event
from cli.options import All, Json, Top
from cli.output import figure, note, print_json_array, print_table

SOURCES_CONSIDERED = 2000  # as possible officials


def sources(top: Top = 20, all_: All = False, event: EventName = None, json: Json = False) -> None:
    """List the sources that witnessed most claims, with their scores and their track record across events.

    Example: calmwire sources --top 50
    """
    from bot.insight import records

    with read_event(event, analysed=True) as (db, found, chosen):
        listed = store.claims.sources(db, found.id, None if all_ else max(top, SOURCES_CONSIDERED))
        suggested, listed = suggestions.officials(listed, chosen), listed if all_ else listed[:top]
        known = records.of_sources(db, found.id, [source.id for source in listed])
    if json:
        print_json_array(shapes.source(each, each.source in suggested, known.get(each.id)) for each in listed)
        return
    tracked = {id: (f"{record.survival:.2f} of {record.reports}", record.events) for id, record in known.items()}
    rows = (
        (
            f"@{each.source}",
            each.posts,
            each.witnessed,
            *map(figure, (each.reliability, each.mood_sensitivity)),
            *tracked.get(each.id, ("-", "-")),
        )
        for each in listed
    )
    print_table(["Source", "Posts", "Witnessed", "Reliability", "Mood sens.", "Record", "Events"], rows)
    if known:
        note(
            "A record is how well so many settled reports survived. It does not predict truth, so no rank uses it.",
            "dim",
        )
    if suggested:
        note(f"Named like agencies: @{', @'.join(suggested)}. Check each, and list the real ones as `official`.")
