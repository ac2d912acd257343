"""Warnings that point at the user's own line."""

import sys
import warnings


def warn(message: str) -> None:
    """Gives a `RuntimeWarning`, as if from the nearest caller outside this package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    warnings.warn(message, RuntimeWarning, stacklevel=level)
