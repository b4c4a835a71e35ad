"""The program's exit statuses, as exceptions."""


class BadInput(ValueError):
    """A request that is refused. The message names the place, the cause and the fix."""


class Stopped(RuntimeError):
    """A run that saved its progress and ended early. The same call carries on from there."""


class Failure(RuntimeError):
    """Work that could not be done, such as reading a damaged file or writing to a full disk."""


def error_for(status: int, message: str) -> Exception:
    """`status` is negative for a signal, as the subprocess module has it."""
    if status == 2:
        return BadInput(message)
    if status == 75:
        return Stopped(message or "stopped early; progress is saved, so the same call carries on")
    if status < 0:
        return Failure(f"parlour was killed by signal {-status}\n{message}".strip())
    return Failure(message or f"parlour ended with status {status}")
