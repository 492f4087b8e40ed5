"""What a tick stores besides its claims."""

from sqlite_utils import Database

from bot.claims.analysis import Analysis


def keep(db: Database, event: int, analysis: Analysis) -> None:
    """Runs inside the tick's transaction, once the claims have their lasting ids."""
