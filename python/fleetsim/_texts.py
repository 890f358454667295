"""Python's values, written as the loaders read them."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, timedelta, tzinfo
from typing import Any

import numpy as np
import pandas as pd

from ._frames import is_table, table


def word(value: object) -> str:
    """The value as an option or a setting spells it."""
    plain = _plain(value)
    return plain if isinstance(plain, str) else json.dumps(plain, ensure_ascii=False)


def _plain(value: object) -> object:
    if isinstance(value, np.timedelta64):
        value = pd.Timedelta(value)
    elif isinstance(value, np.datetime64):
        value = pd.Timestamp(value)
    elif isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)  # A row of a frame turns its counts into floats.
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}".rstrip("0").rstrip(".") + "s"
    if isinstance(value, date):
        return value.isoformat()
    if isinstance(value, tzinfo):
        return str(value).replace("UTC+", "+").replace("UTC-", "-")
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Mapping):
        return {word(key): _plain(item) for key, item in value.items()}
    if is_table(value):
        rows = table(value).to_dict("records")
        return [_plain({k: v for k, v in row.items() if pd.notna(v)}) for row in rows]
    if isinstance(value, Iterable) and not isinstance(value, bytes | set | frozenset):
        return [_plain(item) for item in value]
    raise TypeError(f"a {type(value).__name__} cannot be part of a scenario or a setting")


def document(content: Mapping[str, Any]) -> tuple[str, list[str]]:
    """YAML with one value a line, and the key that each line holds."""
    keys, lines = zip(*_lines(_plain(content), "", ""), strict=True)
    return "\n".join(lines).removesuffix(",") + "\n", list(keys)


def _lines(value: object, key: str, lead: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        yield key, lead + "{"
        for name, item in value.items():
            inner = f"{key}.{name}" if key else name
            yield from _lines(item, inner, f" {json.dumps(name, ensure_ascii=False)}: ")
        yield key, " },"
    elif isinstance(value, list):
        yield key, lead + "["
        for index, item in enumerate(value):
            yield from _lines(item, f"{key}[{index}]", " ")
        yield key, " ],"
    else:
        yield key, f"{lead}{json.dumps(value, ensure_ascii=False)},"
