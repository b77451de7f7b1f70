"""What `map` and `bench` name beside `memory.code`, which a hook loads and so must stay light."""

from core.insight.savings import Question, read_suite
from core.insight.savings_report import as_text, report_files
from core.symbols.repository_map import DEFAULT_BUDGET

__all__ = ["DEFAULT_BUDGET", "Question", "as_text", "read_suite", "report_files"]
