// Wires the page's controls to the WASM core. Every rule is in the core.
import { loadCore } from "../wasm/core.js";
import { drawChecks, drawEntry, drawMark, drawParagraphs, drawProblem, drawStatus, drawWords, element, foundSomething } from "./draw.js";
import { drawFigure, drawFigures } from "./figures.js";
import { Session } from "./session.js";
import { drawGroup, showSwitchStates } from "./switches.js";

/** @typedef {import("./draw.js").View} View */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const paste = /** @type {HTMLTextAreaElement} */ (byId("paste"));
const filePicker = /** @type {HTMLInputElement} */ (byId("file"));
const exampleText = atob(byId("example-report").textContent ?? "");
const core = await loadCore(Uint8Array.from(atob(byId("wasm").textContent ?? ""), (c) => c.charCodeAt(0)));

const session = new Session(core);
/** @type {View | null} */
let view = null;
let loadedText = "";
let loads = 0; // so that a slow file cannot replace what came after it

/** @param {string} words */
function tell(words) {
  byId("feedback").textContent = words;
}

/**
 * @param {string} listId
 * @param {Node[] | undefined} children
 * @param {string} sectionId hidden when there is nothing to show
 */
function fill(listId, children = [], sectionId = listId) {
  byId(listId).replaceChildren(...children);
  byId(sectionId).hidden = children.length === 0;
}

/** @param {() => View | null} change */
function update(change) {
  view = null; // if the core fails, nothing stale is left to copy
  try {
    view = change();
    tell("");
  } catch {
    tell("There is not enough memory for this input.");
  }
}

function showChoices() {
  const report = view?.report;
  byId("output").textContent = report?.output ?? "";
  for (const id of ["copy", "download", "copy-issue"]) byId(id).toggleAttribute("disabled", !report);
  byId("reset").hidden = !report || !session.wasReset;
  fill("consequence", drawParagraphs(report?.consequence ?? ""));
  showSwitchStates(byId("groups"), report?.groups ?? []);
}

function showReport() {
  const report = view?.report;
  byId("welcome").hidden = Boolean(view);
  byId("outcome").hidden = !view;
  byId("outcome").className = `card ${view?.tone ?? ""}`;
  byId("headline").textContent = view?.headline ?? "Outcome";
  byId("caveat").hidden = !report;
  byId("hide-model").hidden = !report?.modelSwitch;
  fill("details", drawParagraphs(view?.details ?? ""));
  fill("status", view ? drawStatus(view.thread) : []);
  fill("alert", drawWords(view?.alert ?? ""));
  fill("devices", report?.devices.map(drawFigure));
  fill("problems", report?.problems.map(drawProblem));
  fill("changes", report?.changes.map(drawFigure));
  fill("findings", view ? drawChecks(view.checklist) : [], "checks");
  fill("marks", view?.marks.map(drawMark), "private");
  fill("figures", drawFigures(report?.figures ?? []), "measured");
  fill("groups", report?.groups.map(drawGroup), "contents");
  // Checks that all passed are no reason to scroll past them to the switches.
  if (view?.checklist.some(foundSomething)) byId("private").before(byId("checks"));
  else byId("contents").after(byId("checks"));
  showChoices();
}

/** @param {Uint8Array | null} input */
function load(input) {
  loads++;
  loadedText = paste.value;
  const previous = view?.headline;
  update(() => session.load(input));
  showReport();
  if (view?.headline !== previous) scrollTo(0, 0);
  const thread = view?.thread;
  fill("reports", thread && (thread.count > 1 || thread.isIssue) ? thread.reports.map(drawEntry) : [], "thread");
  const text = paste.value.trim();
  byId("example-notice").hidden = text !== exampleText.trim();
  byId("cleaning").hidden = !byId("cleaning").textContent || text !== paste.defaultValue.trim();
}

function loadPasted() {
  filePicker.value = "";
  load(paste.value.trim() ? new TextEncoder().encode(paste.value) : null);
}

/** @param {string} text */
function replacePasted(text) {
  paste.value = text;
  loadPasted();
}

// A file goes to the core as bytes, so that a wrong encoding is named and not guessed at.
async function loadPicked() {
  const file = filePicker.files?.[0];
  if (!file) return;
  const thisLoad = ++loads;
  const bytes = await file.slice(0, core.maxInputBytes + 1).arrayBuffer().catch(() => null);
  if (thisLoad !== loads) return;
  paste.value = "";
  load(bytes && new Uint8Array(bytes));
  if (!bytes) tell("That file could not be read.");
}

/** @param {DataTransfer} transfer */
function loadTransferred(transfer) {
  filePicker.files = transfer.files;
  loadPicked();
}

/** @param {string | undefined} text */
async function copy(text) {
  try {
    await navigator.clipboard.writeText(text ?? "");
    tell("Copied.");
  } catch {
    getSelection()?.selectAllChildren(byId("output"));
    tell("The browser refused. The report is selected: press Ctrl+C.");
  }
}

function download() {
  const href = URL.createObjectURL(new Blob([view?.report?.output ?? ""], { type: "application/json" }));
  Object.assign(element("a", ""), { href, download: "hardware-report.json" }).click();
  URL.revokeObjectURL(href);
  tell("Downloaded.");
}

/** @param {string[]} names */
function dropExactly(names) {
  update(() => session.dropExactly(names));
  showChoices();
}

/** @type {Record<string, () => unknown>} */
const buttons = {
  example() {
    replacePasted(exampleText);
    byId("outcome").focus({ preventScroll: true });
  },
  clear() {
    replacePasted("");
    paste.focus();
  },
  copy: () => copy(view?.report?.output),
  "copy-issue": () => copy(view?.report?.issueText),
  download,
  "hide-model": () => dropExactly([...session.drops, view?.report?.modelSwitch ?? ""]),
  minimal: () => dropExactly((view?.report?.groups ?? []).flatMap((group) => group.switch?.name ?? [])),
  restore: () => dropExactly([]),
};
for (const [id, action] of Object.entries(buttons)) byId(id).addEventListener("click", action);

paste.addEventListener("input", () => {
  // Inserted text may bring an event for each of its lines. Mere spaces are no reason to give up a file.
  const isNew = paste.value !== loadedText && (paste.value.trim() || !filePicker.files?.length);
  if (isNew) loadPasted();
});
filePicker.addEventListener("change", loadPicked);
byId("groups").addEventListener("change", ({ target }) => {
  const { checked, dataset: { field = "" } } = /** @type {HTMLInputElement} */ (target);
  dropExactly(checked ? [...session.drops].filter((name) => name !== field) : [...session.drops, field]);
});
byId("reports").addEventListener("change", ({ target }) => {
  update(() => session.pick(Number(/** @type {HTMLInputElement} */ (target).value)));
  showReport();
});

document.addEventListener("paste", ({ target, clipboardData }) => {
  if (!clipboardData || target === paste) return;
  const text = clipboardData.getData("text/plain");
  if (clipboardData.files.length) loadTransferred(clipboardData);
  else if (text.trim()) replacePasted(text);
});

for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault(); // or the browser would leave the page to show the file
    document.body.classList.toggle("dragging", type === "dragover");
    if (type === "drop") loadTransferred(event.dataTransfer);
  });
}

// `hwreport review FILE` puts a report in the text area, and a user may be quicker than the core.
byId("cleaning").replaceChildren(...drawWords(byId("cleaning").textContent ?? ""));
if (filePicker.files?.length) loadPicked();
else loadPasted();
document.querySelector("main")?.removeAttribute("aria-busy");
