// The input, and the user's choices about it. Choices last for as long as the report is the same.

/** @typedef {import("./draw.js").View} View */

export class Session {
  /** @type {Uint8Array | null} */
  input = null;
  number = 0; // of the report in a thread; 0 leaves the pick to the core
  whole = ""; // the report that `drops` is for, kept while an edit leaves the input without one
  wasReset = false; // choices were given up, and none has been made since

  /**
   * @param {import("../wasm/core.js").Core} core
   * @param {string[]} drops for the first report
   */
  constructor(core, drops) {
    this.core = core;
    this.drops = new Set(drops);
  }

  /** @returns {View | null} */
  view(drops = this.drops, number = this.number) {
    return this.input && JSON.parse(this.core.call({ command: "view", drops: [...drops], report: number }, this.input).output);
  }

  /** @param {string} whole */
  startOver(whole) {
    this.wasReset ||= this.drops.size > 0;
    this.drops = new Set();
    this.whole = whole;
  }

  clear() {
    this.startOver("");
    this.number = 0;
  }

  /** @param {number} number */
  pick(number) {
    const view = this.view(new Set(), number);
    if (!view?.report) return view;
    this.number = number;
    this.whole ||= view.report.whole;
    if (view.report.whole !== this.whole) this.startOver(view.report.whole);
    return this.drops.size ? this.view() : view;
  }

  /** @param {Uint8Array | null} input */
  load(input) {
    this.input = input;
    const isSame = this.number > 0 && this.view(new Set())?.report?.whole === this.whole;
    return this.pick(isSame ? this.number : 0);
  }

  /** @param {string[]} names */
  dropExactly(names) {
    this.drops = new Set(names);
    this.wasReset = false;
    return this.view();
  }
}
