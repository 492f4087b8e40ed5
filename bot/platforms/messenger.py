"""Messages to chat, e-mail and webhooks, through Apprise. Its addresses hold secrets, and are never shown."""

import logging
import re
from hashlib import sha256

from bot import keys
from bot.platforms.trouble import CallError, Trouble
from store.errors import CalmwireError

TIMEOUT_S = 60
_NEVER_CONNECTED = re.compile(r"Max retries exceeded|Connection refused|Errno -\d|unreachable|\(\d\d\d, b?['\"]")
_LOST = "no answer"


def _to_verdict(record: logging.LogRecord) -> bool:
    """Apprise says only "failed", but its log tells a refusal from a lost answer. The rest of it may hold secrets."""
    line = record.getMessage()
    status = re.search(r"error=(\d{3})\b", line) if record.levelno >= logging.WARNING else None
    lost = "Exception: " in line[:30] and not _NEVER_CONNECTED.search(line)
    record.msg, record.args, record.exc_info = status[1] if status else _LOST, None, None
    return bool(status or lost)


_library_log = logging.getLogger("apprise")
_library_log.propagate = False
_library_log.addFilter(_to_verdict)
_library_log.addHandler(logging.NullHandler())
_library_log.setLevel(logging.DEBUG)
logging.getLogger("urllib3").setLevel(logging.CRITICAL)  # it logs paths, and a webhook's path is its key


def messengers(variable: str) -> list["Messenger"]:
    """One for each address in the variable."""
    return [
        Messenger(url, f"Address {n} of {variable}")
        for n, url in enumerate(dict.fromkeys(keys.get(variable).split()), 1)
    ]


class Messenger:
    def __init__(self, url: str, label: str) -> None:
        import apprise

        self._apprise = apprise.Apprise()
        if not (service := apprise.Apprise.instantiate(url)):
            raise CalmwireError(f"{label} is not one that Apprise knows. Give each like mailto://user:key@example.org.")
        service.retry = 0  # its own retries could send twice
        self._apprise.add(service)
        self.name = f"{url.partition(':')[0].lower()}-{sha256(url.encode()).hexdigest()[:4]}"
        self.room = service.body_maxlen if service.body_maxlen > 0 else 30_000

    def send(self, title: str, body: str) -> None:
        """Raises CallError."""
        # Slack reads "!channel>" as a call to everyone, even where the text is escaped.
        body = re.sub(r"!(?=[^\s|]+\s*[|>])", "! ", body)
        result = self._apprise.notify(body, title, body_format="text", timeout=TIMEOUT_S, log_level=logging.DEBUG)
        if result:
            return
        verdicts = [entry.message for entry in result.logs()]
        if result.status.name == "TIMEOUT" or {_LOST, "502", "504"}.intersection(verdicts):  # a gateway cannot know
            raise CallError(Trouble.UNKNOWN, "the service gave no answer")
        status = next(filter(str.isdigit, verdicts), None)
        trouble = Trouble.KEYS if status in ("401", "403") else Trouble.LATER
        raise CallError(trouble, f"the service refused (HTTP {status})" if status else "the service cannot be reached")
