import { CORDONED, REMOVED } from "./history.js";
import { firstWhere } from "./numbers.js";

const SLOTS = REMOVED + 1;

/** How many nodes are in each state, at every time at which that changes. */
export class Census {
  constructor(history) {
    const most = history.length + history.data.peaks.length + 1;
    this.times = new Float64Array(most);
    this.counts = new Uint32Array(most * SLOTS);
    this.length = 0;
    const states = history.initial.slice();
    const now = new Uint32Array(SLOTS);
    for (const state of states) ++now[state];
    this.add(0, now);
    for (let entry = 0; entry < history.length; ++entry) {
      const { state } = history.phrase(entry);
      if (state < 0) continue;
      --now[states[history.node[entry]]];
      ++now[state];
      states[history.node[entry]] = state;
      this.add(history.at[entry], now);
    }
    for (const [at, ...counts] of history.data.peaks) this.add(at, counts);
  }

  add(at, counts) {
    if (this.length === 0 || this.times[this.length - 1] !== at) ++this.length;
    this.times[this.length - 1] = at;
    this.counts.set(counts, (this.length - 1) * SLOTS);
  }

  count(sample, state) {
    return this.counts[sample * SLOTS + state];
  }

  outOfService(sample) {
    let total = 0;
    for (let state = CORDONED + 1; state < REMOVED; ++state) total += this.count(sample, state);
    return total;
  }

  notHealthy(sample) {
    return this.outOfService(sample) + this.count(sample, CORDONED);
  }

  sampleAt(time) {
    return Math.max(0, firstWhere(this.length, (sample) => this.times[sample] > time) - 1);
  }

  /** The sample with the most nodes out of service in the range, and of those the most cordoned. */
  worst(from, to) {
    let worst = this.sampleAt(from);
    for (let sample = worst + 1; sample < this.length && this.times[sample] <= to; ++sample) {
      const more = this.outOfService(sample) - this.outOfService(worst);
      if (more > 0 || (more === 0 && this.notHealthy(sample) > this.notHealthy(worst)))
        worst = sample;
    }
    return worst;
  }
}
