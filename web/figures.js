// Draws the tables of shared/present/figures.h, with a chart of the same numbers above some.
import { drawBars, drawLines, numberOf } from "./charts.js";
import { drawFold, drawWords, element } from "./draw.js";

/** @typedef {import("./draw.js").Cell} Cell */
/** @typedef {import("./draw.js").Figure} Figure */

// Many systems hide scroll bars, and a table that is cut between two columns then looks whole.
const cutTables = new ResizeObserver((changes) => {
  for (const { target } of changes) {
    target.classList.toggle("cut", target.scrollWidth > target.clientWidth + 1);
    if (!target.isConnected) cutTables.unobserve(target);
  }
});

/**
 * Gives a cell's shade, from 0 to 4: a number's by its size, and a code's by how rare it is.
 * @param {Cell[]} cells
 */
function shadesOf(cells) {
  const largest = cells.reduce((most, cell) => Math.max(most, numberOf(cell)), 0);
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const { text } of cells) counts.set(text, (counts.get(text) ?? 0) + 1);
  const codes = [...counts].sort((a, b) => b[1] - a[1]).map(([code]) => code);
  return (/** @type {Cell} */ cell) =>
    largest ? Math.ceil((4 * numberOf(cell)) / largest) : Math.min(codes.indexOf(cell.text) + 1, 4);
}

/**
 * @param {Cell} cell
 * @param {Cell} heading which labels it where the row is wrapped
 * @param {number} shade
 */
function drawCell({ text, tone }, heading, shade) {
  const made = element("td", tone ?? `shade-${shade}`, text);
  made.dataset.label = heading.text;
  made.toggleAttribute("data-empty", text === "-");
  return made;
}

/** @param {Figure} figure */
function drawTable({ chart, rows: [header, ...rows] }) {
  const isMatrix = chart === "matrix";
  const shadeOf = isMatrix ? shadesOf(rows.flatMap((row) => row.slice(1).filter((_, column) => row !== rows[column]))) : () => 0;
  const body = rows.map(([name, ...cells], row) => element("tr", "",
    Object.assign(element("th", name.tone ?? "", name.text), { scope: "row" }),
    ...cells.map((cell, column) => drawCell(cell, header[column + 1], column === row ? 0 : shadeOf(cell)))));
  const head = header.map(({ text }) => (text ? Object.assign(element("th", "", text), { scope: "col" }) : element("td", "")));
  return element("table", isMatrix ? "matrix" : "", element("thead", "", element("tr", "", ...head)), element("tbody", "", ...body));
}

/** @param {Figure} figure */
export function drawFigure(figure) {
  const { title, chart, rows, note } = figure;
  const picture = chart === "lines" ? drawLines(rows) : chart.endsWith("bars") ? drawBars(rows, chart === "marked bars") : "";
  const scroller = Object.assign(element("div", "scroller", drawTable(figure)), { tabIndex: 0, role: "group", ariaLabel: title });
  cutTables.observe(scroller);
  return element("section", "figure", element("h3", "", title), picture, scroller,
    element("p", "scroll-hint", "Scroll sideways for more columns →"), note && element("p", "quiet", ...drawWords(note)));
}

/**
 * What is about one device of several is folded under its name.
 * @param {Figure[]} figures
 */
export function drawFigures(figures) {
  const drawAbout = (/** @type {string} */ device) => figures.filter(({ about }) => about === device).map(drawFigure);
  const devices = [...new Set(figures.map(({ about }) => about))].filter(Boolean);
  return [...drawAbout(""), ...devices.map((device) => drawFold(`More on ${device}`, ...drawAbout(device)))];
}
