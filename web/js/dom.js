// Builds elements. Strings only ever become text nodes, so names from input cannot become markup.

export const byId = (id) => document.getElementById(id);

function furnish(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined) element.setAttribute(name, value);
  }
  fill(element, children);
  return element;
}

/** Replaces the children, leaving out those that a condition made empty. */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(3).filter(Boolean));
}

export function html(tag, attributes = {}, ...children) {
  return furnish(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return furnish(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function button(attributes, ...children) {
  return html("button", { type: "button", ...attributes }, ...children);
}

export function swatch(colour, look = "") {
  return html("span", { class: `swatch ${look}`, style: `--colour: var(--${colour})` });
}

/** The rows of a definition list, without those that have no value. */
export function pairRows(pairs) {
  return pairs
    .filter(([, value]) => value)
    .map(([name, value]) => html("div", {}, html("dt", {}, name), html("dd", {}, value)));
}

export function sentenceList(sentences) {
  return html(
    "ul",
    { class: "sentences" },
    sentences.map((sentence) => html("li", {}, sentence)),
  );
}

/** Returns a function that asks for `work` to run once before the next frame. */
export function oncePerFrame(work) {
  let asked = false;
  return () => {
    if (asked) return;
    asked = true;
    requestAnimationFrame(() => {
      asked = false;
      work();
    });
  };
}

export function onWidthChange(element, work) {
  let width = element.clientWidth;
  const later = oncePerFrame(work);
  new ResizeObserver(() => {
    if (element.clientWidth !== width) later();
    width = element.clientWidth;
  }).observe(element);
}

/** Makes a list one stop for the Tab key, with the arrow keys moving inside it. */
export function arrowKeys(list, selector) {
  list.addEventListener("keydown", (event) => {
    const items = [...list.querySelectorAll(selector)];
    const at = items.indexOf(event.target);
    const moves = { ArrowDown: at + 1, ArrowRight: at + 1, ArrowUp: at - 1, ArrowLeft: at - 1 };
    const next = items[{ ...moves, Home: 0, End: items.length - 1 }[event.key]];
    if (at < 0 || !next) return;
    event.preventDefault();
    for (const item of items) item.tabIndex = item === next ? 0 : -1;
    next.focus();
  });
}

export function showTip(event, text) {
  const tip = byId("tip");
  tip.hidden = !text;
  if (!text) return;
  tip.textContent = text;
  tip.style.left = "0";
  tip.style.left = `${Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 20)}px`;
  tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 4)}px`;
}
