"""What several pages read from their address, or from a form."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, model_validator

from core.model import dates

PageNumber = Annotated[int, Field(ge=1, le=100_000)]


class Parameters(BaseModel):
    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """A form sends its empty fields too."""
        return {name: value for name, value in given.items() if value != ""}


class Paged(Parameters):
    page: PageNumber = 1


class Dated(Paged):
    q: str = Field("", max_length=10_000)
    as_of: str | None = None
    known_at: str | None = None

    def moments(self) -> tuple[int | None, int | None]:
        """Read as the command line and the tools read them: a bare date is that day's end."""
        return _moment(self.as_of), _moment(self.known_at)


def patterns_in(text: str) -> list[str]:
    """One a line. Spaces alone count as one, which is refused, and not as none."""
    return [line for line in text.splitlines() if line.strip()] or [text] * bool(text)


def _moment(text: str | None) -> int | None:
    return None if text is None else dates.parse(text, question=True)
