// Turns the view that shared/present/view.c describes into elements. Text only ever becomes text.

/** @typedef {{name: string, locked: boolean, needs?: string, brings?: string}} Switch */
/** @typedef {{path: string, value: string, meaning: string, kept: boolean, isProminent: boolean, switch?: Switch}} Field */
/** @typedef {{name: string, meaning: string, kept: boolean, switch?: Switch, fields: Field[]}} Group */
/** @typedef {{label: string, place: string, message: string}} Note */
/** @typedef {{title: string, state: "passed" | "noted" | "failed" | "skipped", notes: Note[]}} Check */
/** @typedef {{place: string, kind: string, before: string, match: string, after: string}} Mark */
/** @typedef {{tone: string, headline: string, details: string}} Outcome */
/** @typedef {Outcome & {number: number, picked: boolean, valid: boolean, place: string, byline: string}} Entry */
/** @typedef {{status: string, validity: string, valid: boolean, isInvalid: boolean}} Status */
/** @typedef {Status & {count: number, isIssue: boolean, reports: Entry[]}} Thread */
/** @typedef {{happened: string, tryNext: string}} Advice */
/** @typedef {{tone: string, label: string, codes: string, title: string, advice: Advice[]}} Problem */
/** @typedef {{text: string, tone?: string}} Cell */
/** @typedef {{title: string, chart: string, note: string, about: string, rows: Cell[][]}} Figure */

/**
 * @typedef {object} ReportView
 * @property {Figure[]} devices
 * @property {Problem[]} problems
 * @property {Figure[]} changes
 * @property {Figure[]} figures
 * @property {Group[]} groups
 * @property {string} [modelSwitch]
 * @property {string} consequence
 * @property {string} warning
 * @property {string} output
 * @property {string} issueText
 * @property {string} whole the output with nothing switched off
 */

/** @typedef {Outcome & {alert: string, isDump: boolean, thread: Thread, checklist: Check[], marks: Mark[], report?: ReportView}} View */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @param {string} summary
 * @param {...Node} children
 */
export function drawFold(summary, ...children) {
  return element("details", "", element("summary", "", summary), ...children);
}

/**
 * What stands between backticks becomes code.
 * @param {string} words
 */
export function drawWords(words) {
  return words ? words.split(/`([^`]+)`/).map((part, at) => (at % 2 ? element("code", "", part) : new Text(part))) : [];
}

/** @param {string} lines */
export function drawParagraphs(lines) {
  return lines.split("\n").filter(Boolean).map((line) => element("p", "", ...drawWords(line)));
}

/** @param {Thread} thread */
export function drawStatus({ status, validity, valid }) {
  const remark = valid ? new Text(validity) : element("strong", "state failed", validity);
  return [...(validity ? [remark, new Text(" ")] : []), ...drawWords(status)];
}

/** @param {Advice} advice */
function drawAdvice({ happened, tryNext }) {
  const step = tryNext ? [element("p", "", element("strong", "", "Try this: "), ...drawWords(tryNext))] : [];
  return [...drawParagraphs(happened), ...step];
}

/** @param {Problem} problem */
export function drawProblem(problem) {
  return element("li", `card problem ${problem.tone}`,
    element("h3", "", element("span", "badge", problem.label), " ", problem.title),
    element("p", "codes", problem.codes), element("div", "words", ...problem.advice.flatMap(drawAdvice)));
}

/** @param {Check} check */
function drawCheck(check) {
  const states = { passed: "Passed", noted: "Note", failed: "Flagged", skipped: "Not checked" };
  const item = element("li", `check ${check.state}`, element("span", "state", states[check.state]), " ",
    element("span", "", check.title));
  const notes = check.notes.map((note) => element("li", "", element("strong", "", `${note.label}: `),
    ...drawWords(note.message), " ", element("span", "place", note.place && `(${note.place})`)));
  if (notes.length) item.append(element("ul", "", ...notes));
  return item;
}

/** @param {Check} check */
export const foundSomething = (check) => check.state === "failed" || check.state === "noted";

/** @param {Check[]} checklist */
export function drawChecks(checklist) {
  const quiet = checklist.filter((check) => !foundSomething(check));
  const passed = quiet.filter((check) => check.state === "passed").length;
  const summary = `${passed} passed${quiet.length > passed ? `, ${quiet.length - passed} not checked` : ""}`;
  const folded = drawFold(summary, element("ul", "", ...quiet.map(drawCheck)));
  return [...checklist.filter(foundSomething).map(drawCheck), element("li", "", folded)];
}

/** @param {Mark} mark */
export function drawMark(mark) {
  return element("li", "", element("span", "place", `${mark.place}: ${mark.kind}`),
    element("pre", "", mark.before, element("mark", "", mark.match), mark.after));
}

/** @param {Entry} entry */
export function drawEntry(entry) {
  const radio = Object.assign(element("input", ""),
    { type: "radio", name: "report", value: String(entry.number), checked: entry.picked });
  const place = `${entry.place}; ${entry.valid ? "valid" : "not valid as given"}`;
  return element("label", entry.tone, radio, element("span", "", element("strong", "", `${entry.number}. ${entry.headline}`),
    element("span", "place", entry.byline), element("span", "place", place)));
}
