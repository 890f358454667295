from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._request import Request
from ._session import Session
from .options import ReplayOptions, Sources

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Evaluator:
    """Loads one scenario, or records, and runs it under many settings and seeds."""

    def __init__(self, inputs: Sources, **options: Unpack[ReplayOptions]) -> None:
        request = Request("Evaluator")
        request.add_inputs(inputs)
        request.add_options(options, ReplayOptions)
        self._session = Session(request).open("Evaluator")
        self.notes: list[str] = self._session.native.notes

    @property
    def warnings(self) -> list[str]:
        """Of all the settings so far."""
        return list(self._session.native.warnings)

    def evaluate(
        self, settings: Mapping[str, Any] | None = None, seed: int | None = None
    ) -> dict[str, Any]:
        """The figures and the `digest` of one run. A figure that the input cannot tell is None."""
        request = Request("evaluate")
        request.add_option("set", settings)
        request.add_option("seed", seed)
        given = _native.OptionValues(request.options, self._session.files)
        figures, digest = self._session.call(self._session.native.figures, given)
        return {**dict(zip(_native.figure_names, figures, strict=True)), "digest": digest}
