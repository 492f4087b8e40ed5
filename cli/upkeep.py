"""The commands that check an event and erase one."""


def check() -> None:
    """Try the settings, keys and feeds, and post nothing.

    Example: calmwire check
    """
    raise NotImplementedError


def erase() -> None:
    """Erase an event, or one account's posts.

    Example: calmwire erase --event river-flood --account @someone
    """
    raise NotImplementedError
