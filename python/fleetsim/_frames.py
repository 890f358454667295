"""Tables in memory, as the columns that the library reads."""

from __future__ import annotations

from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Column: TypeAlias = tuple[bytes, int, NDArray[Any], list[bytes]]
"""A name, a kind, an array and the texts that it indexes; see fleet/io/frame.hpp."""

_NUMBER, _INTEGER, _INSTANT, _WALL_TIME, _DATE, _TEXT = range(6)
_MISSING = np.iinfo(np.int64).min  # As NaT is stored.


def is_table(value: object) -> bool:
    has_fields = isinstance(value, np.ndarray) and value.dtype.names is not None
    return has_fields or isinstance(value, pd.DataFrame)


def table(data: Any) -> pd.DataFrame:
    """With an index that means something as a column, and whole numbers despite their gaps."""
    frame = pd.DataFrame(data)
    labels = frame.index
    if isinstance(labels, pd.DatetimeIndex | pd.TimedeltaIndex) and labels.name is None:
        frame = frame.rename_axis("at")
    if all(name is not None and name not in frame for name in frame.index.names):
        frame = frame.reset_index().set_axis(labels.to_flat_index().rename(None), axis=0)
    for name in frame.columns[frame.dtypes == np.dtype(object)]:
        if pd.api.types.infer_dtype(frame[name]) == "bytes":
            frame = frame.assign(**{name: frame[name].str.decode("utf-8")})
    return frame.convert_dtypes(convert_string=False, convert_floating=False)


def columns(frame: pd.DataFrame) -> list[Column]:
    return [(_encoded(str(name)), *_cells(series)) for name, series in frame.items()]


def _cells(series: pd.Series) -> tuple[int, NDArray[Any], list[bytes]]:
    if isinstance(series.dtype, pd.SparseDtype):
        series = series.sparse.to_dense()
    kind = series.dtype.kind
    if kind == "m":  # With its unit, or it would take the one in its heading.
        return _cells(series.dt.total_seconds().map("{:.6f}s".format).where(series.notna(), ""))
    if kind == "f":
        numbers = series.to_numpy(f"f{series.dtype.itemsize}", na_value=np.nan)
        # A narrower float stands for the decimal that it prints as.
        numbers = numbers if numbers.itemsize == 8 else numbers.astype(str)
        return _NUMBER, np.ascontiguousarray(numbers, np.float64), []
    if kind in "iu" and not (series.dropna() >= 2.0**63).any():
        return _INTEGER, series.astype("Int64").to_numpy(np.int64, True, _MISSING), []
    if kind == "M":
        times = pd.DatetimeIndex(series)
        form = _INSTANT if times.tz else _DATE if times.dropna().is_normalized else _WALL_TIME
        return form, times.values.astype("M8[us]").view(np.int64), []
    codes, texts = pd.factorize(series.astype(object).where(series.notna(), "").map(str))
    return _TEXT, codes.astype(np.int64), [_encoded(text) for text in texts]


def _encoded(text: str) -> bytes:
    return text.strip().encode(errors="surrogateescape")
