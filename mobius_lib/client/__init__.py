"""Asking Claude: typed questions, checked answers, recorded replies and caps. The SDK is loaded only to send."""

from .asking import Client
from .pictures import Picture
from .question import Question

__all__ = ["Client", "Picture", "Question"]
