"""The listening guide: the only code that knows the results of both services."""

from ritornello.guide.making import make_guide

__all__ = ["make_guide"]
