"""What all results have in common."""

from __future__ import annotations

import html
import json
import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, ClassVar

import pandas as pd

from ._request import Request
from ._session import Session
from .options import Path

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_USUAL_COLUMNS = ("at", "event", "node", "from", "to", "action", "rule", "reason")
_LARGEST_INLINE_PAGE = 20_000_000


class Result(ABC):
    """Its parts are made when they are first asked for. Pickling makes them all."""

    _pickled: ClassVar[tuple[str, ...]]

    def __init__(self, session: Session) -> None:
        self._session: Session | None = session
        self._parts: dict[tuple[Any, ...], Any] = {}

    def _ask(self, name: str, *more: object) -> Any:
        """A property or a method of the library's object."""
        if self._session is None:
            raise RuntimeError("a result that was pickled no longer has its inputs")
        part = getattr(self._session.native, name)
        return self._session.call(part, *more) if callable(part) else part

    def _part(self, name: str, *more: object) -> Any:
        """Likewise, but asked only once."""
        key = (name, *more)
        if key not in self._parts:
            self._parts[key] = self._ask(name, *more)
        return self._parts[key]

    def _text(self, name: str, *more: object) -> str:
        return str(self._part(name, *more))

    def _data(self, name: str, *more: object) -> Any:
        part = self._part(name, *more)
        return json.loads(part) if isinstance(part, str) else part

    def __getstate__(self) -> dict[str, Any]:
        for name in ("notes", "warnings", *self._pickled):
            self._part(name)
        return {**self.__dict__, "_session": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self._parts = {("warnings",): [], **state.pop("_answers", {})}  # As version 1.0 saved them.
        self.__dict__.update(state)

    @property
    def notes(self) -> list[str]:
        """What was read and passed over, and any warnings."""
        return [*self._data("notes"), *self._warning_lines()]

    @property
    def warnings(self) -> list[str]:
        """What a reader of the result must be told, such as the input that was left out."""
        return list(self._data("warnings"))

    def _warning_lines(self) -> list[str]:
        return [f"warning: {each}" for each in self.warnings]

    def _write(self, path: Path, text: str) -> None:
        session = self._session or Session(Request("write"))
        session.call(session.files.write, os.fsencode(path), text.encode())

    @property
    @abstractmethod
    def summary(self) -> Any: ...

    @property
    @abstractmethod
    def decisions(self) -> pd.DataFrame: ...

    @abstractmethod
    def plot(self, ax: Axes | None = None) -> Axes: ...

    def __str__(self) -> str:
        return self._text("text").rstrip()

    def __repr__(self) -> str:
        return str(self)

    def html(self) -> str:
        """A page that needs no other file and no network."""
        return self._text("page")

    def save_report(self, path: Path) -> None:
        self._write(path, self.html())

    def _repr_html_(self) -> str:
        page = self.html()
        if len(page) > _LARGEST_INLINE_PAGE:
            hint = "The page is too large for a notebook; save_report(path) writes it."
            return f"<pre>{html.escape(str(self))}\n\n{hint}</pre>"
        # A frame keeps the page's styles and scripts apart from the notebook's.
        return (
            f'<iframe title="fleetsim" sandbox="allow-scripts" srcdoc="{html.escape(page)}" '
            'style="width:100%;height:720px;border:0;resize:vertical"></iframe>'
        )


class GatedResult(Result):
    """Of a command that gives a verdict and takes `--fail-if`."""

    _pickled: ClassVar[tuple[str, ...]] = ("json", "text", "markdown", "decisions", "page")

    @cached_property
    def summary(self) -> dict[str, Any]:
        """As `--format json` prints it."""
        return dict(self._data("json"))

    @property
    def verdict(self) -> str:
        return str(self.summary["verdict"])

    @property
    def assumptions(self) -> list[str]:
        return list(self.summary["assumptions"])

    @property
    def failures(self) -> list[str]:
        """Why the command would exit with status 1."""
        return list(self.summary["failures"])

    @property
    def passed(self) -> bool:
        return not self.failures

    def markdown(self) -> str:
        return self._text("markdown")


def log_frame(lines: str, usual: tuple[str, ...] = _USUAL_COLUMNS) -> pd.DataFrame:
    """The usual columns are there even if no line has them, so that a quiet run can be queried."""
    frame = pd.DataFrame(json.loads("[" + lines.strip().replace("\n", ",") + "]"))
    for name in usual:
        if name not in frame:
            frame[name] = pd.Series(index=frame.index, dtype=object)
    others = [name for name in frame if name not in usual]
    return frame[[*usual, *others]].astype({"at": float})


def joined_logs(
    logs: Sequence[tuple[Mapping[str, Any], str]], labels: tuple[str, ...]
) -> pd.DataFrame:
    """One frame of several logs, with columns that say whose each line is."""
    lines = []
    for values, log in logs:
        lead = json.dumps(dict(values))[:-1] + ","
        lines += [lead + line[1:] for line in log.split("\n") if line]
    return log_frame("\n".join(lines), labels + _USUAL_COLUMNS)
