"""Dates, periods and holidays, as Microsoft's Recognizers-Text reads them."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Its source has slips that Python warns of.
    from recognizers_date_time.date_time import base_holiday  # type: ignore[import-untyped]
    from recognizers_date_time.date_time.english import (  # type: ignore[import-untyped]
        common_configs,
        holiday_extractor_config,
        holiday_parser_config,
    )

Days = tuple[date, date]  # the first and the last, which are the same unless a period was named

LONGEST_PERIOD = timedelta(days=92)  # Any four digits would pass for a year.
_ENGLISH = common_configs.EnglishCommonDateTimeParserConfiguration()
_READERS = (
    (_ENGLISH.date_extractor, _ENGLISH.date_parser),
    (_ENGLISH.date_period_extractor, _ENGLISH.date_period_parser),
    (
        base_holiday.BaseHolidayExtractor(holiday_extractor_config.EnglishHolidayExtractorConfiguration()),
        base_holiday.BaseHolidayParser(holiday_parser_config.EnglishHolidayParserConfiguration(_ENGLISH)),
    ),
)
_NO_DATE = re.compile(r"(?:the |my )?(?:day|week|month)s?|may|mar|jan|sun|sat|\d+")


@dataclass(frozen=True)
class Mention:
    text: str
    timex: str  # such as XXXX-03-05, for 5 March of no year in particular
    days: Days


def mentions(text: str, today: date) -> Iterator[Mention]:
    """Those in a lower-case text. They may overlap, and a date that doesn't exist has ``date.min``."""
    reference = datetime.combine(today, time.min)
    for extractor, parser in _READERS:
        with suppress(ValueError, TypeError, AttributeError, LookupError, OverflowError):  # on odd wordings
            for found in extractor.extract(text, reference):
                parsed = parser.parse(found, reference)
                if not (parsed.value and parsed.timex_str):
                    continue
                if _NO_DATE.fullmatch(found.text) and f"in {found.text}" not in text:
                    continue
                if isinstance(value := parsed.value.future_value, datetime):
                    yield Mention(found.text, parsed.timex_str, (value.date(), value.date()))
                elif timedelta() < value[1] - value[0] <= LONGEST_PERIOD:
                    inclusive = found.text.startswith("rest") or " to " in found.text
                    last = value[1].date() - timedelta(days=not inclusive)
                    yield Mention(found.text, parsed.timex_str, (value[0].date(), last))
