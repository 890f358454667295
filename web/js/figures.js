import { amount, percent, signed } from "./numbers.js";

/** "lost_gpu_hours" is "Lost GPU-hours". */
export function figureTitle(figure) {
  const words = figure
    .replace("node_hours", "node-hours")
    .replace("gpu_hours", "GPU-hours")
    .replace(/_s$/, " in seconds")
    .replaceAll("_", " ");
  return words[0].toUpperCase() + words.slice(1);
}

/** The title, for the middle of a sentence. */
export const figureNoun = (figure) => figureTitle(figure).replace(/^./, (it) => it.toLowerCase());

export function figureValue(figure, value) {
  if (figure !== "goodput" || value === null) return amount(value);
  return `${(100 * value).toFixed(2)}%`;
}

export function figureChange(figure, change) {
  if (change === null) return amount(change);
  return figure === "goodput" ? `${signed(100 * change)} pt` : signed(change);
}

export const signedPercent = (share) => (share > 0 ? "+" : "") + percent(share);
