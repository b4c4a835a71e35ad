class PlotError(Exception):
    """A file that cannot be read or written. The message is for the user."""

    exit_status = 1


class BadInputError(PlotError):
    """A request that the file cannot meet."""

    exit_status = 2
