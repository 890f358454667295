import { clamp } from "./numbers.js";

const NARROWEST_SECONDS = 0.05;

/** The range of time on show, and the moment within it. Sends "range" and "time" events. */
export class View extends EventTarget {
  constructor(end, time = 0) {
    super();
    this.end = Math.max(end, 1);
    this.from = 0;
    this.to = this.end;
    this.time = time;
  }

  get span() {
    return this.to - this.from;
  }

  /** Where a time falls in the range, from 0 to 1. */
  share(time) {
    return (time - this.from) / this.span;
  }

  timeAt(share) {
    return this.from + clamp(share, 0, 1) * this.span;
  }

  show(from, to) {
    const span = clamp(to - from, NARROWEST_SECONDS, this.end);
    this.from = clamp(from, 0, this.end - span);
    this.to = span === this.end ? span : this.from + span;
    this.dispatchEvent(new Event("range"));
    this.seek(this.time);
  }

  zoom(factor, around = this.time) {
    const span = clamp(this.span / factor, NARROWEST_SECONDS, this.end);
    const from = around - this.share(around) * span;
    this.show(from, from + span);
  }

  pan(share) {
    this.show(this.from + share * this.span, this.to + share * this.span);
  }

  seek(time) {
    this.time = clamp(time, this.from, this.to);
    this.dispatchEvent(new Event("time"));
  }

  /** Moves to the time, bringing the range along if it lies outside. */
  reveal(time) {
    if (time < this.from || time > this.to) this.pan(this.share(time) - 0.5);
    this.seek(time);
  }
}
