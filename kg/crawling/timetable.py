"""Cron expressions, read as cron reads them."""

import re
from datetime import tzinfo

from apscheduler.triggers.base import BaseTrigger
from apscheduler.triggers.combining import OrTrigger
from apscheduler.triggers.cron import CronTrigger

from kg.errors import InputError

_NICKNAMES = {
    "@hourly": "0 * * * *", "@daily": "0 0 * * *", "@midnight": "0 0 * * *", "@weekly": "0 0 * * 0",
    "@monthly": "0 0 1 * *", "@yearly": "0 0 1 1 *", "@annually": "0 0 1 1 *",
}  # fmt: skip
_DAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")


def split_line(line: str) -> tuple[str, str]:
    """The cron expression at the start of a line, and the rest."""
    fields = 1 if line.lstrip().startswith("@") else 5
    parts = line.split(None, fields)
    return " ".join(parts[:fields]), "".join(parts[fields:])


def cron_trigger(expression: str, timezone: tzinfo | None = None) -> BaseTrigger:
    """APScheduler counts weekdays from Monday, and wants both day fields to match. Cron does neither."""
    try:
        minute, hour, day, month, weekday = _NICKNAMES.get(expression.lower(), expression.lower()).split()
        weekdays = ",".join(name for part in weekday.split(",") for name in _weekdays(part))
        either = not day.startswith("*") and not weekday.startswith("*")
        days = [(day, "*"), ("*", weekdays)] if either else [(day, weekdays)]
        return OrTrigger(
            [
                CronTrigger(
                    minute=minute, hour=hour, day=day, month=month, day_of_week=names, timezone=timezone
                )
                for day, names in days
            ]
        )
    except ValueError:
        raise InputError(
            f"{expression!r} is not a cron expression; give minute, hour, day, month and weekday, "
            "as in '0 3 * * sun wiktionary'"
        ) from None


def _weekdays(part: str) -> list[str]:
    numbered = re.sub("|".join(_DAYS), lambda name: str(_DAYS.index(name[0])), part.replace("*", "0-6"))
    match = re.fullmatch(r"([0-7])(?:-([0-7]))?(?:/([1-7]))?", numbered)
    if match is None:
        raise ValueError(part)
    first, last = int(match[1]), int(match[2] or (6 if match[3] else match[1]))
    return [_DAYS[day % 7] for day in range(first, last + 1 + 7 * (last < first), int(match[3] or 1))]
