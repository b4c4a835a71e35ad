"""The program's exit statuses, as exceptions."""


class Failure(RuntimeError):
    """Work that could not be done, such as reading a damaged file or writing to a full disk."""
