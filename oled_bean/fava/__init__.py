"""Three pages for Fava: `1970-01-01 custom "fava-extension" "oled_bean.fava"`."""

from oled_bean.fava.overview import Overview
from oled_bean.fava.review import Review
from oled_bean.fava.statements import Statements

__all__ = ["Overview", "Review", "Statements"]
