// The main path, in the system's own Firefox. Playwright can drive only its patched one.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";

import puppeteer from "puppeteer-core";

import { hwreport, released, reviewCopy, sample, scratch } from "./product.js";

test("a volunteer reviews a copy, opens a file, hides the model and downloads the rest", { timeout: 120000 }, async (context) => {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.HWR_FIREFOX,
    defaultViewport: { width: 1280, height: 800 },
    extraPrefsFirefox: { "browser.download.folderList": 2, "browser.download.dir": scratch },
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  const textOf = (selector) => page.$eval(selector, (found) => found.textContent);

  await page.goto(pathToFileURL(reviewCopy(sample("PASS"))).href);
  await page.waitForSelector("main:not([aria-busy])");
  assert.equal(await textOf("#output"), hwreport(sample("PASS"), "sanitize", "-"));

  const report = released("eight-gpus");
  writeFileSync(join(scratch, "eight.json"), report);
  await (await page.$("#file")).uploadFile(join(scratch, "eight.json"));
  await page.waitForSelector("#problems li");
  assert.match(await textOf("#headline"), /^Verdict: faulty, because cuda:0 to cuda:7/);
  await page.click("#hide-model");
  const chosen = hwreport(report, "sanitize", "--drop", "hardware.gpu_model", "-");
  assert.equal(await textOf("#output"), chosen);

  await page.click("#download");
  const saved = join(scratch, "hardware-report.json");
  while (!existsSync(saved) || !readFileSync(saved).length) await setTimeout(50, null, { signal: context.signal });
  assert.equal(readFileSync(saved, "utf8"), chosen);
  assert.deepEqual(errors, []);
});
