"""The command, and the one place where errors become messages and exit codes."""

import gc
import io
import os
import sqlite3
import sys

import typer

from bot import keys
from cli.commands import (
    archives,
    claims,
    daemon,
    dashboard,
    erase,
    evaluate,
    insight,
    posts,
    review,
    sharing,
    sources,
    status,
    teaching,
    verdict,
)
from cli.output import note
from store.database import default_path
from store.errors import CalmwireError

app = typer.Typer(
    help="Neutral, credible digests from an emergency's social media posts. Start with `calmwire demo`.",
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    *(archives.demo, daemon.init, daemon.run, archives.import_, archives.replay),
    *(claims.claims, claims.explain, sources.sources, posts.posts, status.status),
    *(insight.requests, insight.concerns, insight.forecast, teaching.label, teaching.train, posts.restore),
    *(review.review, dashboard.dashboard, sharing.report, sharing.export),
    *(daemon.check, erase.erase, evaluate.evaluate),
):
    summary = (command.__doc__ or "").partition(".\n")[0].partition(". ")[0] + "."  # or a long one is cut short
    app.command(command.__name__.rstrip("_"), short_help=summary)(command)
app.add_typer(verdict.app, name="verdict")


def main() -> None:
    gc.set_threshold(200_000)  # posts come by the million and hold no cycles
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # the large matrices are sparse, and idle threads spin
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a console that lacks a character must not end the daemon
    try:
        keys.load()
        app(prog_name="calmwire")
    except CalmwireError as error:
        _fail(str(error))
    except sqlite3.DatabaseError as error:
        _fail(f"The database {default_path()} cannot be used: {error}. Check the disk, permissions and locks.")
    except UnicodeEncodeError:
        _fail("An argument or setting does not fit the system's encoding. Set the locale and the terminal to UTF-8.")
    except OSError as error:
        _fail(f"{error.filename or 'A file'} cannot be used: {error.strerror}. Check the path and its permissions.")


def _fail(message: str) -> None:
    note(f"Error: {message}", "red")
    sys.exit(1)
