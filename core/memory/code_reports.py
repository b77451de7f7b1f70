"""What `map` and `bench` name beside `memory.code`, which a hook loads and so must stay light."""

from ..health.savings import Question, as_text, read_suite, report_files
from ..symbols.repository_map import DEFAULT_BUDGET

__all__ = ["DEFAULT_BUDGET", "Question", "as_text", "read_suite", "report_files"]
