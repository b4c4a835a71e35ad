"""The progress bar. It is plain text, which a terminal and a notebook both redraw in place."""

import sys
from collections.abc import Mapping
from typing import Any

from tqdm import tqdm

QUIET_SECONDS = 1.0


def is_watched() -> bool:
    return "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())


class Progress:
    """With `wanted` None, it appears only if someone is watching and the run is not quick."""

    def __init__(self, wanted: bool | None) -> None:
        self.bar: Any = None
        if wanted or (wanted is None and is_watched()):
            self.bar = tqdm(
                total=1,
                bar_format="{desc}{percentage:3.0f}%|{bar}| {elapsed}{postfix}",
                delay=0 if wanted else QUIET_SECONDS,
                dynamic_ncols=True,
                mininterval=0,
                miniters=0,
            )

    def show(self, event: Mapping[str, Any]) -> None:
        if self.bar is not None:
            self.bar.set_description(event["name"], refresh=False)
            self.bar.set_postfix_str(event["details"], refresh=False)
            self.bar.n = min(event["share"], 1)
            self.bar.update(0)

    def finish(self) -> None:
        if self.bar is not None:
            self.bar.set_description("done", refresh=False)
            self.bar.set_postfix_str("", refresh=False)
            self.bar.n = 1

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
