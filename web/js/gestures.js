import { showTip } from "./dom.js";

const DRAG_PIXELS = 5;

/**
 * Zooming and panning by mouse, touch and keyboard. `describe` and `choose` get the canvas under
 * the pointer and the point on it.
 */
export function watchGestures(chart, brush, view, { describe, choose }) {
  const area = () => brush.parentElement.getBoundingClientRect();
  const shareOf = (event) => (event.clientX - area().left) / area().width;
  const onCanvas = (event) => event.target instanceof HTMLCanvasElement;
  let press;

  chart.addEventListener("pointerdown", (event) => {
    if (!onCanvas(event) || event.button !== 0) return;
    press = event;
    event.target.setPointerCapture(event.pointerId);
  });
  const dragged = (event) =>
    press && Math.abs(event.clientX - press.clientX) > DRAG_PIXELS
      ? [press, event].map((each) => view.timeAt(shareOf(each))).sort((a, b) => a - b)
      : undefined;
  chart.addEventListener("pointermove", (event) => {
    const range = dragged(event);
    brush.hidden = !range;
    showTip(
      event,
      !range && onCanvas(event) && describe(event.target, event.offsetX, event.offsetY),
    );
    if (!range) return;
    brush.style.left = `${100 * view.share(range[0])}%`;
    brush.style.right = `${100 - 100 * view.share(range[1])}%`;
  });
  const release = (event) => {
    press = undefined;
    brush.hidden = true;
    showTip(event, "");
  };
  chart.addEventListener("pointerup", (event) => {
    const range = dragged(event);
    if (range) view.show(...range);
    else if (press) choose(event.target, event.offsetX, event.offsetY);
    release(event);
  });
  chart.addEventListener("pointercancel", release);
  chart.addEventListener("pointerleave", release);

  // A plain wheel is left to scroll the page.
  const wheel = (event) => {
    if (event.ctrlKey || event.metaKey) {
      view.zoom(2 ** (-event.deltaY / 200), view.timeAt(shareOf(event)));
    } else if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
      view.pan((event.deltaX || event.deltaY) / area().width);
    } else {
      return;
    }
    event.preventDefault();
  };
  chart.addEventListener("wheel", wheel, { passive: false });

  const keys = {
    "+": () => view.zoom(2),
    "=": () => view.zoom(2),
    "-": () => view.zoom(0.5),
    0: () => view.show(0, view.end),
    ArrowLeft: () => view.pan(-0.2),
    ArrowRight: () => view.pan(0.2),
  };
  chart.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !keys[event.key]) return;
    event.preventDefault();
    keys[event.key]();
  });
}
