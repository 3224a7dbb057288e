"""Errors that are shown to the user as a message, without a traceback."""


class MobiusError(Exception):
    """Bad input. The message names the cause and the remedy."""


class UsageError(MobiusError):
    """A flag, parameter or correction that makes no sense."""


class EnvironmentFailure(MobiusError):
    """The machine is at fault (a missing program, a time-out, a full disk), so the outcome is never memoised."""
