"""Release 0.1.0 pickled `Answer` under this module's name."""

from ..query.answer import Answer

__all__ = ["Answer"]
