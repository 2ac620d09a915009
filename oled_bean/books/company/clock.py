"""The date where the company is."""

import datetime
import zoneinfo

from oled_bean.errors import Invalid


def now() -> datetime.datetime:
    return datetime.datetime.now(datetime.UTC)


def today_in(timezone: str | None) -> datetime.date:
    """With no time zone, this machine's."""
    try:
        zone = zoneinfo.ZoneInfo(timezone) if timezone else None
    except zoneinfo.ZoneInfoNotFoundError, ValueError, OSError:
        raise Invalid(f"{timezone!r} is not a time zone", "use a name such as Asia/Taipei or UTC") from None
    return now().astimezone(zone).date()
