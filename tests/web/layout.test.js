// How the page looks. HWR_SCREENSHOTS=FOLDER keeps a picture of each state.
import assert from "node:assert/strict";
import { join } from "node:path";

import axe from "axe-core";

import { box, click, leakyThread, openFile, pageTest, unfold } from "./chromium.js";
import { released, sample } from "./product.js";

const figure = (page, title) => page.locator("#figures .figure", { has: page.locator("h3", { hasText: title }) });
const sized = (width, height) => ({ viewport: { width, height } });

pageTest("eight GPUs take under 2,000 px, with the switches in the first one and a half", async (page) => {
  await openFile(page, released("eight-gpus"));
  assert.ok(await page.evaluate(() => document.documentElement.scrollHeight) < 2000);
  for (const group of ["removable", "hardware", "inventory", "benchmarks"]) {
    const { y, height } = await box(page, group).boundingBox();
    assert.ok(y + height <= 1.5 * 800, `${group} ends at ${y + height}`);
  }
  assert.equal(await page.locator("#devices tbody tr").count(), 8);
  assert.deepEqual(await page.locator("#problems .codes").allTextContents(), ["missed_threshold", "behind_siblings", "slow"]);
  assert.match(await page.locator("#devices tr", { hasText: "fell behind" }).innerText(), /^cuda:5/);
}, sized(1280, 800));

pageTest("a dump has its devices and its switches where a report has", async (page) => {
  await page.fill("#paste", sample("DUMP"));
  assert.equal(await page.locator("#devices tbody tr").count(), 2);
  assert.ok((await box(page, "inventory").boundingBox()).y < 1.5 * 800);
}, sized(1280, 800));

for (const width of [390, 1280]) {
  pageTest(`the Tab key goes in reading order at a width of ${width}`, async (page) => {
    await page.fill("#paste", sample(leakyThread));
    const stops = [];
    while (!(await page.locator("#output:focus").count())) {
      await page.keyboard.press("Tab");
      stops.push(await page.evaluate(() => {
        const card = document.activeElement.closest(".card");
        return [card.offsetLeft, card.id === "result" ? Infinity : card.offsetTop];
      }));
    }
    assert.deepEqual(stops, stops.toSorted((a, b) => a[0] - b[0] || a[1] - b[1] || 0));
    assert.ok(stops.length > 10);
  }, sized(width, 800));
}

pageTest("on a phone, all of a device's row is in view", async (page) => {
  await openFile(page, released("eight-gpus"));
  const edges = await page.locator("#devices tbody :is(th, td)")
    .evaluateAll((all) => all.map((cell) => cell.getBoundingClientRect().right));
  assert.ok(edges.length > 40 && Math.max(...edges) <= 360);
}, sized(360, 740));

pageTest("a dump's figures are drawn", async (page) => {
  await page.fill("#paste", sample("DUMP"));
  await unfold(page);
  assert.match(await figure(page, "by size").innerText(), /Log scale/);
  assert.equal(await figure(page, "by size").locator(".chart > svg polyline").count(), 3);
  const widths = await figure(page, "Matrix products").locator("rect")
    .evaluateAll((all) => all.map((bar) => bar.width.baseVal.value));
  assert.deepEqual(widths.map((width) => Math.round((3120 * width) / widths[3]) / 10), [18.9, 19.5, 261.5, 312]);
  assert.deepEqual(await figure(page, "Links between GPUs").locator("td").allTextContents(), ["X", "NV12", "NV12", "X"]);
});

pageTest("the odd one out is marked in the figures", async (page) => {
  const report = JSON.parse(released("eight-gpus"));
  Object.assign(report.benchmarks[0].peers[0], { direct: false, gb_per_s: 12 });
  await openFile(page, JSON.stringify(report));
  const marked = await figure(page, "Copies between GPUs").locator("td.warning").allTextContents();
  assert.deepEqual(marked, ["12 host", ...Array(7).fill("230.8")]);
  assert.match(await figure(page, "what the GPUs share").textContent(), /on every GPU.*memory_total_mib81559/);
  assert.ok(!(await page.locator("#figures tbody td").allTextContents()).includes(""));
});

pageTest("a trace's picture has a cell for each pair of ranks, shaded where they sent", async (page) => {
  await openFile(page, released("report-with-trace"));
  const rows = await figure(page, "rank by rank").locator("tbody tr").evaluateAll((all) =>
    all.map((row) => [...row.querySelectorAll("td")].map((cell) => cell.className.at(-1)).join("")));
  assert.deepEqual(rows, ["0400", "0040", "0004", "4000"]);
  const marked = () => figure(page, "Slowest links").locator("td.warning").allTextContents();
  assert.deepEqual(await marked(), []); // version 0.1 pooled sends of all sizes, so its times accuse no link
  const report = JSON.parse(released("report-with-trace"));
  report.trace.slowest_links[0].stands_out = true;
  await openFile(page, JSON.stringify(report));
  assert.deepEqual(await marked(), ["90"]);
});

pageTest("on a phone, labels stay, scrolling shows and charts can be read", async (page) => {
  await openFile(page, released("eight-gpus"));
  await unfold(page);
  const links = figure(page, "Links between GPUs");
  await links.getByText("Scroll sideways").waitFor();
  const label = links.locator("tbody th").first();
  const before = await label.boundingBox();
  assert.ok(await links.locator(".scroller").evaluate((scroller) => (scroller.scrollBy(999, 0), scroller.scrollLeft)) > 100);
  assert.equal((await label.boundingBox()).x, before.x);
  const sizes = await page.locator(".chart text").evaluateAll((all) =>
    all.map((text) => parseFloat(getComputedStyle(text).fontSize) * text.getScreenCTM().a));
  assert.ok(sizes.length && Math.min(...sizes) >= 12, `${Math.min(...sizes)} px`);
}, sized(390, 844));

// 640 by 400 is what 200% zoom leaves of 1280 by 800.
for (const [width, height] of [[932, 370], [640, 400], [1280, 680]]) {
  pageTest(`the output can be read and taken at ${width} by ${height}`, async (page) => {
    await openFile(page, released("eight-gpus"));
    assert.ok((await page.locator("#output").boundingBox()).height >= 190);
    await click(page, "Copy", "Copied");
    await click(page, "Download", "Downloaded");
  }, sized(width, height));
}

for (const [colorScheme, width, height] of [["light", 1280, 860], ["dark", 360, 740], ["dark", 1280, 860]]) {
  pageTest(`each state is accessible: ${colorScheme}, ${width} wide`, async (page) => {
    const states = {
      empty: () => {},
      example: () => click(page, "Show an invented example"),
      switched: () => box(page, "hardware.gpu_model").uncheck(),
      thread: () => page.fill("#paste", sample(leakyThread)),
      dump: () => page.fill("#paste", sample("DUMP")).then(() => unfold(page)),
      eight: () => page.fill("#paste", released("eight-gpus")),
      trace: () => page.fill("#paste", released("report-with-trace")).then(() => unfold(page)),
      refused: () => page.fill("#paste", sample("PASS").slice(0, 400)),
    };
    await page.evaluate(axe.source);
    for (const [state, enter] of Object.entries(states)) {
      await enter();
      const { violations } = await page.evaluate(() => globalThis.axe.run());
      assert.deepEqual(violations.map(({ id, nodes }) => `${state}: ${id}: ${nodes[0].html}`), []);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), state);
      assert.ok(await page.locator("#paste").isVisible() && await page.locator("#output").isVisible());
      if (process.env.HWR_SCREENSHOTS) {
        await page.screenshot({ path: join(process.env.HWR_SCREENSHOTS, `${state}-${colorScheme}-${width}.png`) });
      }
    }
  }, { colorScheme, viewport: { width, height } });
}
