"""Calls into the library, which leave the caller's thread free to take a Ctrl-C."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import replace
from enum import IntEnum
from typing import Any, TypeVar

from . import _native
from ._request import Request
from .options import Path, Progress

_T = TypeVar("_T")


class Disk(IntEnum):
    """As `FileSystem::Disk`."""

    READ = 0
    KEEP = 1
    HIDDEN = 2


class Session:
    """What one command line has loaded or found, and can be asked about."""

    def __init__(self, request: Request, disk: Disk = Disk.READ) -> None:
        self.native = _native.Session(request.files, request.folders, disk)
        self._request = replace(request, files={}, folders={})

    def open(self, progress: Progress | None = None) -> Session:
        command, words = self._request.command, self._request.words
        self._call(lambda w: self.native.open(command, words, w), progress, self.native.abandon)
        return self

    def ask(self, question: str, *given: object, progress: Progress | None = None) -> bytes:
        words = [each if isinstance(each, bytes) else os.fsencode(str(each)) for each in given]
        return self._call(lambda watch: self.native.ask(question, words, watch), progress)

    def text(self, question: str, *given: object) -> str:
        return self.ask(question, *given).decode(errors="replace")

    def json(self, question: str, *given: object) -> Any:
        return json.loads(self.text(question, *given))

    def write(self, path: Path, text: str) -> None:
        """Replaces the file in one step, unless it is one of the inputs."""
        name, content = os.fsencode(path), text.encode()
        self._call(lambda _: self.native.write(name, content), None)

    def packed(self) -> Request:
        """The request with every file that it has read, for a machine that has none of them."""
        files, folders = self.native.pack()
        return replace(self._request, files=files, folders=folders, rows={})

    def _call(
        self,
        work: Callable[[_native.Watch], _T],
        progress: Progress | None,
        abandon: Callable[[], None] = lambda: None,
    ) -> _T:
        watch = _native.Watch()
        thread = ThreadPoolExecutor(1, thread_name_prefix="fleetsim")
        future = thread.submit(work, watch)
        try:
            finished = False
            while not finished:
                finished = bool(wait([future], timeout=0.1).done)
                done, total = watch.progress()
                if progress and total:
                    progress(done, total)
        except BaseException:
            watch.cancel()
            abandon()
            wait([future], timeout=0.5)  # A step that cannot be cancelled ends in the background.
            raise
        finally:
            thread.shutdown(wait=False)
        try:
            return future.result()
        except _native.Refusal as refusal:
            raise self._request.error(*refusal.args) from None
