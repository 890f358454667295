from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from . import _frames, _plots
from ._errors import InputError, printable
from ._request import Request
from ._result import Result, log_frame
from ._session import Session
from .options import Document, ReplayOptions, RunOptions, Sources

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from typing_extensions import Unpack

_COLOURS = {
    "Quarantined": _plots.RED,
    "Validating": _plots.GREEN,
    "Remediating": _plots.BLUE,
    "Draining": _plots.SKY,
    "Cordoned": _plots.ORANGE,
}


def run(scenario: Document, **options: Unpack[RunOptions]) -> Run:
    """Runs a scenario: a file, or a dict with the same keys."""
    if _frames.is_table(scenario):
        raise InputError("a table holds records, not a scenario; use replay()")
    request = Request("run")
    request.add_inputs(scenario, one=True)
    request.add_options(options, RunOptions)
    return Run(Session(request).open("Run", False))


def replay(records: Sources, **options: Unpack[ReplayOptions]) -> Run:
    """Runs a policy against recorded failures. Files, folders and tables merge into one run."""
    request = Request("replay")
    request.add_inputs(records, records=True)
    request.add_options(options, ReplayOptions)
    return Run(Session(request).open("Run", True))


class Run(Result):
    _pickled = (
        *("summary", "lines", "assumptions", "failures", "start"),
        *("states", "decisions", "log", "page"),
    )

    @cached_property
    def summary(self) -> dict[str, Any]:
        """As `--summary` writes it. A figure that the input cannot tell is None."""
        return dict(self._data("summary"))

    @property
    def digest(self) -> str:
        return str(self.summary["digest"])

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """The lines of `--format jsonl`. If the input has dates, `time` gives them in UTC."""
        frame = log_frame(self._text("decisions"))
        if (start := self._data("start")) is not None:
            microseconds = (frame["at"] * 1e6).round().astype("int64") + start
            frame.insert(1, "time", pd.to_datetime(microseconds, unit="us", utc=True))
        return frame

    @cached_property
    def states(self) -> pd.Series:
        """The final state of each node."""
        nodes, states = self._data("states")
        return pd.Series(states, index=pd.Index(nodes, name="node"), name="state")

    @cached_property
    def census(self) -> pd.DataFrame:
        """How many nodes are in each state but Healthy, from each `at` until the next."""
        moves = self.decisions[self.decisions["event"] == "transition"]
        changes = pd.DataFrame(
            {each: (moves["to"] == each) * 1 - (moves["from"] == each) * 1 for each in _COLOURS}
        )
        changes = changes.groupby(moves["at"]).sum()
        times = changes.index.union([0.0, float(self.summary["duration_s"])]).rename("at")
        counts = changes.reindex(times, fill_value=0).cumsum()
        # Counting back from the end allows for the nodes that did not start Healthy.
        final = self.states.value_counts().reindex(counts.columns, fill_value=0)
        return (counts + final - counts.iloc[-1]).astype(int)

    @property
    def log(self) -> str:
        """The decision log, as the command prints it."""
        return self._text("log")

    @property
    def assumptions(self) -> list[str]:
        return list(self._data("assumptions"))

    @property
    def failures(self) -> list[str]:
        """Unmet `expect:` lines and broken invariants."""
        return list(self._data("failures"))

    @property
    def passed(self) -> bool:
        return not self.failures

    def plot(self, ax: Axes | None = None) -> Axes:
        """The nodes that are not Healthy, by state, over time."""
        ax = _plots.axes(ax, f"Nodes not Healthy under {self.summary['policy']}")
        census = self.census
        size, unit = _plots.time_unit(census.index[-1])
        ax.stackplot(
            np.asarray(census.index) / size,
            census.to_numpy().T,
            labels=list(_COLOURS),
            colors=list(_COLOURS.values()),
            step="post",
        )
        # The outline shows repairs that are narrower than a pixel.
        total = census.sum(axis=1).to_numpy()
        ax.step(np.asarray(census.index) / size, total, where="post", color="black", linewidth=0.5)
        fleet = self.summary["nodes"]
        ax.set(xlabel=f"{unit} from the start", ylabel=f"nodes, of {fleet:,}" if fleet else "nodes")
        ax.margins(x=0)
        ax.locator_params(axis="y", integer=True)
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        return ax

    def __str__(self) -> str:
        lines = [*self._warning_lines(), *self._data("lines"), *"".join(self.failures).splitlines()]
        return "\n".join(printable(line) for line in lines)
