from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

version: str

class Refusal(Exception):
    args: tuple[bytes, bytes, int]  # The cause, the file and the line.

class Watch:
    def cancel(self) -> None: ...
    def progress(self) -> tuple[int, int]: ...

class Session:
    def __init__(
        self, files: dict[bytes, bytes], folders: dict[bytes, list[bytes]], disk: int, /
    ) -> None: ...
    def add_grid(
        self,
        metric: str,
        nodes: list[str],
        microseconds: NDArray[np.int64],
        values: NDArray[np.float64],
        absolute: bool,
        /,
    ) -> None: ...
    def open(self, command: str, words: Sequence[bytes], watch: Watch, /) -> None: ...
    def ask(self, question: str, given: Sequence[bytes], watch: Watch, /) -> bytes: ...
    def pack(self) -> tuple[dict[bytes, bytes], dict[bytes, list[bytes]]]: ...
    def write(self, path: bytes, content: bytes, /) -> None: ...
    def abandon(self) -> None: ...
