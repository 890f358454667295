from __future__ import annotations

import os
from functools import cached_property
from typing import TYPE_CHECKING

import pandas as pd

from . import _plots, _remote
from ._request import Request
from ._result import GatedResult, joined_logs
from ._session import Disk, Session
from .options import Document, Path, Progress, Sources, TuneOptions

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from typing_extensions import Unpack


def tune(
    inputs: Sources,
    policy: Document,
    *,
    executor: _remote.Cluster | None = None,
    progress: Progress | None = None,
    **options: Unpack[TuneOptions],
) -> Tuning:
    """Searches for the fewest edits that make the policy better on these inputs.

    `executor` is a Dask client or a `concurrent.futures` executor. Without one it uses every core.
    """
    request = Request("tune")
    request.add_inputs(inputs)
    request.add_option("policy", policy)
    request.add_options(options, TuneOptions)
    session = Session(request, Disk.READ if executor is None else Disk.KEEP).open("Tuner")
    if executor is None:
        session.call(session.native.run, None, progress=progress)
    else:
        with _remote.Rounds(executor, session) as rounds:
            session.call(session.native.run, rounds.play, progress=progress)
    tuning = Tuning(session)
    if (out := options.get("out")) is not None:
        tuning.save(out)
    return tuning


class Tuning(GatedResult):
    _pickled = (*GatedResult._pickled, "policy")

    @property
    def improved(self) -> bool:
        """Otherwise the advice is to keep the policy."""
        return bool(self.summary["improved"])

    @cached_property
    def edits(self) -> pd.DataFrame:
        """Those that are recommended, each with its `gain`."""
        columns = ["edit", "key", "place", "setting", "gain"]
        return pd.DataFrame(self.summary["edits"], columns=columns)

    @cached_property
    def rejected(self) -> pd.DataFrame:
        """Those that gained in the search, and `why` each is not recommended."""
        columns = ["edit", "key", "gain", "reason", "why"]
        return pd.DataFrame(self.summary["rejected"], columns=columns)

    @property
    def policy(self) -> str:
        """The recommended policy, as YAML for a file in the current folder."""
        return self._text("policy")

    def save(self, path: Path) -> Path:
        """Writes that policy, so that it finds the original from there. Returns the path.

        It replaces no file but one that `tune` wrote and nobody has changed since.
        """
        self._write(path, str(self._ask("policy_at", os.fsencode(path))))
        return path

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """As a comparison's, with the best that the search found as the candidate."""
        logs = self._data("decisions")
        labelled = [({"input": name, "side": side}, log) for name, side, log in logs]
        return joined_logs(labelled, ("input", "side"))

    def plot(self, ax: Axes | None = None) -> Axes:
        """The gain of each edit, and in grey of those that are not recommended."""
        bars = [(each, _plots.BLUE) for each in self.summary["edits"]]
        bars += [(each, _plots.GREY) for each in self.summary["rejected"]]
        ax = _plots.axes(ax, f"Tuning {self.summary['policy']}", height=1.6 + 0.3 * len(bars))
        if not bars:
            return _plots.say(ax, "No edit gains")
        edits, colours = zip(*reversed(bars), strict=True)
        ax.barh(range(len(bars)), [each["gain"] for each in edits], color=colours)
        ax.set_yticks(range(len(bars)), [_plots.literal(each["edit"]) for each in edits])
        ax.set_xlabel(f"gain in {self.summary['judged_by']}")
        return ax
