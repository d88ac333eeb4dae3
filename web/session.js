// The input, and the user's choices about it. Each report keeps its own.

/** @typedef {import("./draw.js").View} View */

export class Session {
  /** @type {Uint8Array | null} */
  input = null;
  number = 0; // of the report in a thread; 0 leaves the pick to the core
  whole = ""; // the current report, kept while an edit leaves the input without one
  /** @type {Map<string, string[]>} what is switched off, by the whole report */
  choices = new Map();
  hasChosen = false; // something is switched off, or may have been before a reload

  /** @param {import("../wasm/core.js").Core} core */
  constructor(core) {
    this.core = core;
  }

  get drops() {
    return this.choices.get(this.whole) ?? [];
  }

  /** Whether the output may hold what the user believes to be off. */
  get wasReset() {
    return this.hasChosen && !this.choices.has(this.whole);
  }

  /** @returns {View | null} */
  view(drops = this.drops, number = this.number) {
    return this.input && JSON.parse(this.core.call({ command: "view", drops, report: number }, this.input).output);
  }

  clear() {
    this.choices.clear();
    this.number = 0;
  }

  /** @param {number} number */
  pick(number) {
    const view = this.view([], number);
    if (!view?.report) return view;
    this.number = number;
    this.whole = view.report.whole;
    return this.drops.length ? this.view() : view;
  }

  /** @param {Uint8Array | null} input */
  load(input) {
    this.input = input;
    const isSame = this.number > 0 && this.view([])?.report?.whole === this.whole;
    return this.pick(isSame ? this.number : 0);
  }

  /** @param {string[]} names */
  dropExactly(names) {
    this.choices.set(this.whole, [...new Set(names)]);
    this.hasChosen = [...this.choices.values()].some((drops) => drops.length);
    return this.view();
  }
}
