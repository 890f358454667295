from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from . import _frames, _native, _plots
from ._errors import InputError
from ._request import Request
from ._result import Result, log_frame
from ._session import Session
from .options import DetectOptions, Sources, TableOptions

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from typing_extensions import Unpack

_FOR_TABLES = {*TableOptions.__annotations__, "group_by"}


def detect(
    data: Sources,
    *,
    times: ArrayLike | None = None,
    nodes: Sequence[str] | None = None,
    **options: Unpack[DetectOptions],
) -> Detection:
    """Finds the machines whose metrics leave their peers'.

    `data` is files or frames, long or wide. Or it is a grid, with a row for each of `times` and a
    column for each of `nodes`, or a dict of grids by metric. A frame there brings both.
    """
    request = Request("detect")
    request.add_options(options, DetectOptions)
    if isinstance(data, np.ndarray) and not _frames.is_table(data):
        data = {"value": data}
    if not isinstance(data, Mapping) or not any(np.ndim(each) > 1 for each in data.values()):
        if times is not None or nodes is not None:
            raise TypeError("times and nodes go with an array of two dimensions")
        request.add_inputs(data, records=True)
        return Detection(Session(request).open("Detection", [], False))

    given = {name for name, value in options.items() if value is not None and value is not False}
    if unused := sorted(_FOR_TABLES & given):
        raise TypeError(f"{unused[0]} is for files and tables, not for arrays")
    request.paths.append(b"<arrays>")
    grids, dated = zip(
        *(_grid(str(name), each, times, nodes) for name, each in data.items()), strict=True
    )
    if len(set(dated)) > 1:
        raise InputError("times with a date cannot be mixed with times without one")
    return Detection(Session(request).open("Detection", grids, dated[0]))


def _grid(metric: str, grid: Any, times: Any, nodes: Any) -> tuple[_native.MetricGrid, bool]:
    if isinstance(grid, pd.DataFrame):
        times = grid.index if times is None else times
        nodes = grid.columns if nodes is None else nodes
    if times is None:
        raise TypeError("an array needs times: seconds or dates, one for each row")
    try:
        if isinstance(grid, pd.DataFrame):
            grid = grid.to_numpy(dtype=float, na_value=np.nan)
        values = np.asarray(grid, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"'{metric}' must hold only numbers: {error}") from None
    if isinstance(grid, np.ma.MaskedArray):
        values = np.where(grid.mask, np.nan, values)
    names = [str(name) for name in (range(values.shape[-1]) if nodes is None else nodes)]
    index = pd.Index(times)
    if values.shape != (len(index), len(names)):
        expected = f"{len(index)} times by {len(names)} nodes"
        raise InputError(f"'{metric}' has the shape {values.shape}, not {expected}")
    if len(set(names)) < len(names):
        raise InputError(f"two columns of '{metric}' have one name")
    absolute = isinstance(index, pd.DatetimeIndex)
    if index.hasnans or index.dtype.kind not in "iufmM":
        raise InputError(f"the times of '{metric}' must all be seconds or dates")
    if index.dtype.kind in "mM":
        microseconds = index.values.astype(f"{index.dtype.kind}8[us]").astype(np.int64)
    elif (np.abs(index) < 1e11).all():
        microseconds = np.round(index.to_numpy(dtype=float) * 1e6).astype(np.int64)
    else:
        raise InputError(f"the times of '{metric}' are too large to be seconds")
    return _native.MetricGrid(metric, names, microseconds, values.ravel()), absolute


class Detection(Result):
    _pickled = ("summary", "decisions", "bands", "text", "page")

    @cached_property
    def summary(self) -> dict[str, Any]:
        """How many `outliers`, among how many `machines` and `metrics`, over what `duration_s`."""
        return dict(self._data("summary"))

    @cached_property
    def decisions(self) -> pd.DataFrame:
        """A row for each outlier, as `--format jsonl` prints it."""
        usual = ("at", "event", "node", "metric", "kind", "since", "until", "score")
        frame = log_frame(self._text("decisions"), usual)
        if "time" in frame:
            frame["time"] = pd.to_datetime(frame["time"].map(pd.Timestamp), utc=True)
        return frame

    def band(self, row: int = 0) -> pd.DataFrame:
        """One outlier beside the 10th, 50th and 90th percentiles of its peers."""
        columns = ["at", "value", "low", "median", "high"]
        return pd.DataFrame(self._data("bands")[row], columns=columns, dtype=float).set_index("at")

    def plot(self, ax: Axes | None = None, *, row: int = 0) -> Axes:
        """One outlier against its peers."""
        if self.decisions.empty:
            return _plots.say(_plots.axes(ax, ""), str(self))
        outlier, band = self.decisions.iloc[row], self.band(row)
        ax = _plots.axes(ax, f"{outlier['node']}: {outlier['kind']}")
        size, unit = _plots.time_unit(band.index[-1] - band.index[0])
        at = np.asarray(band.index) / size
        low, high = band["low"].to_numpy(), band["high"].to_numpy()
        ax.fill_between(at, low, high, color=_plots.GREY, alpha=0.35, label="80% of its peers")
        ax.plot(at, band["median"].to_numpy(), color=_plots.GREY)
        ax.plot(at, band["value"].to_numpy(), color=_plots.RED, label="the outlier")
        ax.axvline(outlier["at"] / size, color="black", linestyle=":", label="found")
        ax.set(xlabel=unit, ylabel=_plots.literal(outlier["metric"]))
        ax.legend(frameon=False)
        return ax
