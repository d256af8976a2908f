"""Errors that a user can act on. Each message gives the value, the cause and the remedy, on one line."""


class SamewhoError(Exception):
    """The base of every error that samewho raises on purpose. Its message gives the value, the cause and the remedy.

    Example:
        >>> try:
        ...     samewho.open("missing.db")
        ... except samewho.SamewhoError as error:
        ...     print(error)
        missing.db does not exist; make it with `samewho resolve INPUT -o missing.db`
    """


class InputError(SamewhoError, ValueError):
    """A file, a record or an argument cannot be used."""


class ChangedError(SamewhoError):
    """What a correction is about is no longer as its author saw it."""


class StoreError(SamewhoError):
    """A store cannot be opened or written."""


class ModelError(SamewhoError):
    """A spaCy pipeline or a trained model is missing or unusable."""


class NotFoundError(SamewhoError, LookupError):
    """No entity or document has this id or name."""
