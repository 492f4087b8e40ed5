"""The reference in docs/commands.md, from the commands themselves. `python tests/reference.py` rewrites it."""

import inspect
from collections import Counter
from pathlib import Path

from typer.main import get_command

from cli.main import app

PAGE = Path(__file__).parents[1] / "docs/commands.md"
MARK = "<!-- The rest is written by `python tests/reference.py`. -->\n"
SHARED = 3  # commands that must have an option for it to be described once, ahead of them all


def commands(group=None, prefix=""):
    """Each command and group, by the words that call it."""
    found = {}
    for name, command in (group or get_command(app)).commands.items():
        found[prefix + name] = command
        if hasattr(command, "commands"):
            found |= commands(command, f"{prefix}{name} ")
    return found


def about(command):
    """Its help's description, and its example."""
    description, _, example = inspect.cleandoc(command.help).partition("Example: ")
    return " ".join(description.split()), example


def page():
    every = {name: command for name, command in commands().items() if not hasattr(command, "commands")}
    rows = {name: [_row(each) for each in command.params if not each.hidden] for name, command in every.items()}
    uses = Counter(row for own in rows.values() for row in own)
    shared = [row for row, count in uses.items() if count >= SHARED and row[0].startswith("-")]
    parts = ["## Shared options", "\n".join(map(_bullet, shared)), "## Reference"]
    for name, command in every.items():
        description, example = about(command)
        lines = [f"### {name}", f"{description} Example: `{example}`"]
        lines += [_bullet(row) for row in rows[name] if row not in shared]
        if others := [f"`{row[0].split()[0]}`" for row in rows[name] if row in shared]:
            lines.append(f"- {', '.join(others)}")
        parts.append("\n".join(lines))
    return PAGE.read_text(encoding="utf-8").partition(MARK)[0] + "\n\n".join([MARK.strip(), *parts]) + "\n"


def _row(parameter):
    """How it is typed, and what it means."""
    choices = [f"`{choice}`" for choice in getattr(parameter.type, "choices", ())]
    value = parameter.metavar or ("NAME" if choices else "")
    if parameter.param_type_name == "option":
        typed = f"{', '.join(parameter.opts)} {value}".strip()
    else:
        typed = (parameter.metavar or parameter.name.upper()) + "..." * (parameter.nargs < 0 and "..." not in value)
    meaning = [
        parameter.help,
        choices and f"One of {', '.join(choices)}.",
        parameter.default and f"Default: {parameter.default}.",
    ]
    return typed, " ".join(filter(None, meaning))


def _bullet(row):
    return "- `{}`: {}".format(*row)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
