"""The kinds of row that the benchmark prints, each in a table of its own."""

from dataclasses import dataclass
from typing import ClassVar

from measures import Measure


def amount(value: float, unit: str) -> str:
    return f"{1000 * value:,.2f} ms" if unit == "s" else f"{value:,.1f} {unit}"


def verdict(met: bool) -> str:
    return "met" if met else "missed"


@dataclass(frozen=True)
class Row:
    """Speed beside a yardstick."""

    HEADER: ClassVar = ["Work", "Time", "Beside", "Its time", "Speed ratio", "Target", "Result"]

    work: str
    ours: Measure
    beside: str
    theirs: Measure
    target: float | None = None  # The least speed, as a multiple of theirs.

    def text(self) -> str:
        return f"{self.work} {self.beside}"

    def measures(self) -> list[Measure]:
        return [self.ours, self.theirs]

    def cells(self, values: list[float]) -> list[str]:
        ours, theirs = values
        speed = theirs / ours
        cells = [self.work, amount(ours, "s"), self.beside, amount(theirs, "s"), f"{speed:.2f}"]
        if self.target is None:
            return [*cells, "", ""]
        return [*cells, f"{self.target:.2f}", verdict(speed >= self.target)]


@dataclass(frozen=True)
class Growth:
    """The cost of work ten times the size."""

    HEADER: ClassVar = ["Ten times the size", "Usual", "Tenfold", "Growth", "At most", "Result"]

    work: str
    usual: Measure
    tenfold: Measure
    most: float = 12
    unit: str = "s"

    def text(self) -> str:
        return f"{self.HEADER[0]} {self.work}"

    def measures(self) -> list[Measure]:
        return [self.usual, self.tenfold]

    def cells(self, values: list[float]) -> list[str]:
        growth = values[1] / values[0]
        costs = (amount(value, self.unit) for value in values)
        return [self.work, *costs, f"{growth:.2f}", f"{self.most:g}", verdict(growth <= self.most)]


@dataclass(frozen=True)
class Limit:
    """A figure with no yardstick, which therefore depends on the machine."""

    HEADER: ClassVar = ["Work", "Measured", "Target", "Result"]

    work: str
    cost: Measure
    target: float
    unit: str = "s"
    done: float | None = (
        None  # With the amount of work, the figure is a rate and the target a floor.
    )

    def text(self) -> str:
        return self.work

    def measures(self) -> list[Measure]:
        return [self.cost]

    def cells(self, values: list[float]) -> list[str]:
        if self.done is None:
            figure, bound, met = values[0], "at most", values[0] <= self.target
        else:
            figure = self.done / values[0]
            bound, met = "at least", figure >= self.target
        target = f"{bound} {self.target:,g} {self.unit}"
        return [self.work, amount(figure, self.unit), target, verdict(met)]


AnyRow = Row | Growth | Limit
