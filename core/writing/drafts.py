"""Where release 0.1 had `Draft`. Programs written against it still import it from here."""

from core.drafts import Draft

__all__ = ["Draft"]
