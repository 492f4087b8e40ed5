"""The operator's own phrases, from words.toml beside the settings. They add to the shipped lists."""

import tomllib

from bot.config import config_path
from bot.files import read_text
from bot.text.features import CLUES
from store.errors import CalmwireError

TABLES = ("clues", "concepts", "hotwords")


def added(table: str) -> dict[str, list[str]]:
    path = config_path().with_name("words.toml")
    try:
        document = tomllib.loads(read_text(path))
    except tomllib.TOMLDecodeError as error:
        raise CalmwireError(f"{path} is not valid TOML: {error}. Correct that line.") from None
    for name, groups in document.items():
        if name not in TABLES or not isinstance(groups, dict):
            raise CalmwireError(f"In {path}, `{name}` is unknown. Put each list under [{'], ['.join(TABLES)}].")
        for group, phrases in groups.items():
            if not (isinstance(phrases, list) and all(isinstance(phrase, str) for phrase in phrases)):
                raise CalmwireError(f'In {path}, `{group}` must be a list of texts in brackets, like ["one", "two"].')
            if name == "clues" and group not in CLUES:
                raise CalmwireError(f"In {path}, there is no clue `{group}`. The clues are {', '.join(CLUES)}.")
    return dict(document.get(table, {}))
