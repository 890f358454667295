"""What the plots share. Only they need matplotlib."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's palette, which stays distinct under colour blindness.
BLUE, SKY, GREEN, ORANGE, RED, PINK = (
    "#0072b2",
    "#56b4e9",
    "#009e73",
    "#e69f00",
    "#d55e00",
    "#cc79a7",
)
GREY = "#999999"


def axes(given: Axes | None, title: str, height: float = 3.8) -> Axes:
    ax = given
    if ax is None:
        try:
            from matplotlib import pyplot
        except ImportError as error:
            raise ImportError("plots need matplotlib: install fleetsim[plot]") from error
        ax = pyplot.subplots(figsize=(8.5, height), layout="constrained")[1]
        ax.spines[["top", "right"]].set_visible(False)
    ax.set_title(literal(title), loc="left")
    return ax


def literal(text: object) -> str:
    """Keeps matplotlib from reading a user's text as mathematics."""
    return str(text).replace("$", r"\$")


def time_unit(seconds: float) -> tuple[int, str]:
    for size, name in ((86_400, "days"), (3_600, "hours"), (60, "minutes")):
        if seconds >= 4 * size:
            return size, name
    return 1, "seconds"


def say(ax: Axes, message: str) -> Axes:
    """In place of a plot with nothing on it."""
    ax.text(0.5, 0.5, message, ha="center", va="center", color=GREY, transform=ax.transAxes)
    ax.set_axis_off()
    return ax
