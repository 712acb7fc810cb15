"""The errors that are shown to users."""


class InputError(ValueError):
    """A user's input is invalid. The message names the cause and the remedy."""


class DataRequiredError(InputError):
    """The request refers to an upload that this process does not hold, and must be repeated with its content."""
