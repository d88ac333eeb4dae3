// What the page does with an input, and with the user's choices.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { box, click, clipboard, leakyThread, openFile, output, pageTest, unfold } from "./chromium.js";
import { builtPage, hwreport, released, reviewCopy, sample, scratch } from "./product.js";

pageTest("a framework's version and outcome show, and its switch takes them out", async (page) => {
  await openFile(page, sample(`changed(PASS, framework={"name": "pytorch", "version": "2.13.0", "build": "cuda",
    "result": "passed", "checked_dtypes": ["fp32"]})`));
  assert.match(await page.textContent("#outcome"), /PyTorch 2\.13\.0, a CUDA build, passed in fp32/);
  await box(page, "framework").uncheck();
  assert.doesNotMatch(await output(page), /framework|2\.13/);
});

pageTest("a volunteer opens a report, removes fields and takes the result", async (page) => {
  const report = sample("TWO_DEVICES");
  await openFile(page, report);
  assert.equal(await output(page), hwreport(report, "sanitize", "-"));
  const outcome = await page.innerText("#outcome");
  for (const line of hwreport(report, "show", "-").split("\n\n")[0].split("\n")) {
    assert.ok(outcome.includes(line.replaceAll("`", "").replace(/\.$/, "")), line);
  }
  await unfold(page);

  await box(page, "hardware.gpu_model").uncheck();
  await box(page, "vendor_code").uncheck();
  const chosen = hwreport(report, "sanitize", "--drop", "hardware.gpu_model", "--drop", "vendor_code", "-");
  assert.equal(await output(page), chosen);
  assert.ok(await box(page, "devices.hardware.gpu_model").isDisabled());

  const [download] = await Promise.all([page.waitForEvent("download"), click(page, "Download")]);
  assert.equal(readFileSync(await download.path(), "utf8"), chosen);
  await click(page, "Copy", "Copied");
  assert.equal(await clipboard(page), chosen);

  await click(page, "Keep only the minimum");
  const minimal = hwreport(report, "sanitize", "--minimal", "-");
  assert.equal(await output(page), minimal);
  await click(page, "Copy as issue text", "Copied");
  const issue = await clipboard(page);
  assert.match(issue, /^### Outcome\n\nFailed\n/);
  assert.equal(hwreport(issue, "sanitize", "-"), minimal);

  await click(page, "Restore all");
  assert.equal(await output(page), hwreport(report, "sanitize", "-"));
});

pageTest("every switch does what --drop does", async (page) => {
  for (const input of ["DUMP", "DBMOE"].map(sample)) {
    await page.fill("#paste", input);
    const names = await page.locator("input[data-field]").evaluateAll((all) => all.map((one) => one.dataset.field));
    assert.ok(names.includes("hardware") && new Set(names).size === names.length);
    for (const name of names) {
      await box(page, name).dispatchEvent("click");
      assert.equal(await output(page), hwreport(input, "sanitize", "--drop", name, "-"), name);
      await box(page, name).dispatchEvent("click");
    }
    assert.equal(await output(page), hwreport(input, "sanitize", "-"));
  }
});

pageTest("a maintainer pastes a thread", async (page) => {
  const issue = sample(leakyThread);
  await page.fill("#paste", issue);
  assert.match(await page.innerText("#thread"), /1\. Verdict: faulty[^]*2\. Verdict: ok/);
  assert.match(await page.innerText("#outcome"), /resolved_for_reporter/);
  assert.deepEqual(await page.locator("#marks mark").allTextContents(), ["203.0.113.9", "amy@lab-3"]);
  assert.equal(await page.locator("#findings > li.failed").count(), 1);
  assert.doesNotMatch(await page.innerText("#findings"), /amy|203\./);
  await page.getByRole("radio").first().check();
  assert.equal(await output(page), hwreport(issue, "sanitize", "--report", "1", "-"));
});

pageTest("a refused input leaves nothing to copy", async (page) => {
  await page.fill("#paste", sample("PASS"));
  await page.fill("#paste", sample("changed(PASS, independently_verified=True)"));
  assert.equal(await output(page), "");
  assert.ok(await page.locator("#copy").isDisabled());
  assert.doesNotMatch(await page.innerText("#outcome"), /Passed/);
  assert.match(await page.innerText("#findings"), /independently_verified/);
  await openFile(page, Buffer.from(`\ufeff${sample("PASS")}`, "utf16le"));
  assert.match(await page.innerText("#findings"), /Save it as UTF-8/);
});

pageTest("markup in the input is inert", async (page) => {
  const markup = "<img src=x onerror=alert(1)><script>alert(1)</script>";
  const report = sample(`changed(PASS, hardware__gpu_model="${markup}", **{"${markup}": 1})`);
  await page.fill("#paste", `${markup} /home/amy/${markup}\n${report}`);
  assert.match(await page.innerText("#marks"), /<script>alert/);
  assert.match(await page.innerText("#findings"), /withheld/);
  assert.doesNotMatch(await output(page), /alert/);
  assert.equal(await page.locator("main img, main script").count(), 0);
});

pageTest("the policy forbids every connection", async (page, trouble) => {
  const policy = await page.getAttribute("meta[http-equiv]", "content");
  assert.match(policy, /^default-src 'none'; script-src 'sha256-[^']+' 'wasm-unsafe-eval'; style-src 'sha256-[^']+';/);
  assert.equal(await page.evaluate(() => fetch("data:,x").then(() => "allowed", () => "refused")), "refused");
  await page.evaluate(() => new Promise(requestAnimationFrame));
  assert.ok(trouble.splice(0).every((words) => /Content Security Policy/.test(words)));
});

pageTest("a dropped file is read", async (page) => {
  const report = sample("PASS");
  const dataTransfer = await page.evaluateHandle((text) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([text], "report.json"));
    return transfer;
  }, report);
  await page.dispatchEvent("#welcome", "drop", { dataTransfer });
  await page.locator("#outcome").waitFor();
  assert.equal(await output(page), hwreport(report, "sanitize", "-"));
});

pageTest("the keyboard alone is enough", async (page) => {
  async function tabTo(selector) {
    for (let presses = 0; presses < 40 && !(await page.locator(`${selector}:focus`).count()); presses++) {
      await page.keyboard.press("Tab");
    }
  }
  await tabTo("#example");
  await page.keyboard.press("Enter");
  assert.ok(await page.getByText("This is an invented example").isVisible());
  await tabTo('[data-field="hardware"]');
  await page.keyboard.press("Space");
  assert.doesNotMatch(await output(page), /gpu_model/);
  await page.keyboard.press("Space");
  assert.match(await output(page), /gpu_model/);
});

pageTest("a copy from `hwreport review` opens with its report, and says what was removed", async (page) => {
  assert.equal(await output(page), hwreport(sample("DUMP"), "sanitize", "-"));
  assert.match(await page.innerText("#outcome"), /cleaned copy.*Removed from the original.*serial number/);
  await page.fill("#paste", sample("PASS"));
  assert.doesNotMatch(await page.innerText("#outcome"), /cleaned copy/);
}, { path: () => reviewCopy(sample("DUMP")) });

pageTest("a saved page gives the report that it holds, and never the example", async (page) => {
  await openFile(page, readFileSync(reviewCopy(sample("PASS"))));
  assert.equal(await output(page), hwreport(sample("PASS"), "sanitize", "-"));
  await openFile(page, readFileSync(builtPage));
  assert.equal(await output(page), "");
  assert.match(await page.innerText("#findings"), /review page itself, with no report in it/);
});

pageTest("hiding the model takes what would give it away, and says so", async (page) => {
  const report = released("eight-gpus");
  await openFile(page, report);
  assert.ok(await page.locator("#consequence").isHidden());
  await click(page, "Hide the model");
  assert.equal(await output(page), hwreport(report, "sanitize", "--drop", "hardware.gpu_model", "-"));
  assert.doesNotMatch(await output(page), /H100|sm_90|79\.6|81559/);
  assert.match(await page.innerText("#consequence"), /give away the model.*gpu_architecture.*inventory and benchmarks/);
  assert.match(await page.innerText("#consequence"), /The verdict stays faulty.*missed_threshold/);
  await click(page, "Restore all");
  assert.ok(await page.locator("#consequence").isHidden());
  await unfold(page);
  await box(page, "hardware.total_device_memory_gib").uncheck();
  assert.match(await page.innerText("#consequence"), /its memory.*inventory/);
});

pageTest("choices last while the report is the same, and a reset is announced", async (page) => {
  const report = sample("PASS");
  const minimal = hwreport(report, "sanitize", "--minimal", "-");
  await page.fill("#paste", report);
  await click(page, "Keep only the minimum");
  await page.press("#paste", "Enter");
  assert.equal(await output(page), minimal);
  await page.fill("#paste", report.slice(0, 200));
  await page.fill("#paste", `Here it is:\n${report}`);
  assert.equal(await output(page), minimal);
  assert.ok(await page.locator("#reset").isHidden());
  await page.fill("#paste", sample("FAILURE"));
  await page.press("#paste", "Enter");
  assert.match(await output(page), /gpu_model/);
  assert.ok(await page.getByText("you switched off is back on").isVisible());
});

pageTest("the report picked in a thread lasts through an edit", async (page) => {
  const issue = sample(leakyThread);
  await page.fill("#paste", issue);
  await page.getByRole("radio").first().check();
  await click(page, "Keep only the minimum");
  await page.press("#paste", "Enter");
  assert.equal(await output(page), hwreport(issue, "sanitize", "--minimal", "--report", "1", "-"));
  await page.getByRole("radio").last().check();
  assert.ok(await page.locator("#reset").isVisible());
  await page.getByRole("radio").first().check();
  assert.equal(await output(page), hwreport(issue, "sanitize", "--minimal", "--report", "1", "-"));
});

pageTest("a space in the paste box does not discard a file", async (page) => {
  await openFile(page, sample("PASS"));
  await page.press("#paste", "Space");
  assert.equal(await output(page), hwreport(sample("PASS"), "sanitize", "-"));
});

pageTest("Ctrl+V works anywhere", async (page) => {
  await page.evaluate((text) => navigator.clipboard.writeText(text), sample("PASS"));
  await page.click("h1");
  await page.keyboard.press("Control+V");
  await page.locator("#outcome").waitFor();
  assert.equal(await output(page), hwreport(sample("PASS"), "sanitize", "-"));
});

pageTest("an issue's body has its status, and an invalid one is not green", async (page) => {
  await page.fill("#paste", JSON.parse(sample("fenced(PASS)")));
  assert.match(await page.innerText("#status"), /^Valid\. Status: reported_pass/);
  assert.match(await page.getAttribute("#outcome", "class"), /\bok\b/);
  await page.fill("#paste", JSON.parse(sample("fenced(changed(PASS, hostname='x'))")));
  assert.match(await page.innerText("#status"), /^Not valid\. Status: invalid/);
  assert.match(await page.getAttribute("#outcome", "class"), /unusable/);
});

pageTest("a pass that leaves a failure open is not green, and the reason is in view", async (page) => {
  await page.fill("#paste", sample(`thread(("ann", FAILURE), ("ann", changed(PASS, report_id=FAILURE["report_id"])))`));
  assert.match(await page.getAttribute("#outcome", "class"), /warning/);
  assert.match(await page.innerText("#headline"), /still open/);
  assert.match(await page.innerText("#findings"), /This pass does not count/);
});

pageTest("in a list of issues, the status is that of the picked report's issue", async (page) => {
  await page.fill("#paste", sample(`[thread(("ann", FAILURE)), thread(("bob", PASS), number=8)]`));
  assert.match(await page.innerText("#status"), /issue 2 .*reported_pass.*Open failures in this input: 1/);
  await page.getByRole("radio").first().check();
  assert.match(await page.innerText("#status"), /issue 1 .*reported_failure/);
});

pageTest("a thread says who posted what and when, outside the output", async (page) => {
  const issue = JSON.parse(sample(`thread(("ann", FAILURE), ("bob", PASS))`));
  issue.createdAt = "2026-03-15T08:00:00Z";
  issue.comments[0].createdAt = "2026-04-02T17:30:00Z";
  await page.fill("#paste", JSON.stringify(issue));
  assert.match(await page.innerText("#thread"), /by ann, who opened the issue, on 2026-03-15[^]*by bob, on 2026-04-02 at 17:30/);
  assert.doesNotMatch(await output(page), /ann|bob|2026-04/);
});

pageTest("a failed completion and a GPU that was passed over are set apart by their verdicts", async (page) => {
  for (const [name, verdict, words] of [["report-with-trace", "warning", /network errors/],
    ["auto-passed-over-a-gpu", "unusable", /GPU/]]) {
    await openFile(page, released(name));
    assert.match(await page.getAttribute("#outcome", "class"), new RegExp(verdict));
    assert.match(await page.innerText("#headline"), words);
    assert.match(await page.locator(`#problems > .${verdict} h3`).first().innerText(), new RegExp(`^${verdict}`, "i"));
    assert.doesNotMatch(await page.innerText(".lead"), /`/);
  }
});

pageTest("a check that failed says what was found", async (page) => {
  await page.fill("#paste", sample(leakyThread));
  assert.match(await page.innerText("#findings"), /The scan found private data/);
  assert.doesNotMatch(await page.innerText("#findings"), /no private data/);
});

const faultyPass = `changed(PASS, inventory={"gpus": [{"device": "cuda:0", "ecc_uncorrected_errors": 12}]})`;

pageTest("a pass with a fault has one headline, and keeps it when the model is hidden", async (page) => {
  await openFile(page, sample(faultyPass));
  assert.match(await page.innerText("#headline"), /^Verdict: faulty/);
  assert.doesNotMatch(await page.innerText("#outcome"), /Passed/);
  assert.equal(await page.locator("#outcome .passed").count(), 0);
  assert.deepEqual(await page.locator("#devices td.fault").allTextContents(), ["faulty", "12"]);
  assert.match(await page.innerText("#warning"), /recognisable.*names the GPU's model/);
  await click(page, "Hide the model");
  assert.match(await page.innerText("#consequence"), /verdict stays faulty, so that.*uncorrected_ecc/);
  assert.match(await page.innerText("#warning"), /^It still gives the verdict faulty/);
});

pageTest("a reload, or going back, brings back nothing unannounced", async (page) => {
  await click(page, "Hide the model");
  for (const again of [() => page.reload(), () => page.goto("about:blank").then(() => page.goBack())]) {
    await again();
    await page.waitForSelector("main:not([aria-busy])");
    assert.equal(await output(page), hwreport(sample("PASS"), "sanitize", "--minimal", "-"));
    assert.match(await page.innerText("#feedback"), /loaded again/);
  }
  await page.fill("#paste", sample("FAILURE"));
  assert.ok(await page.locator("#reset").isVisible());
}, { path: () => reviewCopy(sample("PASS")) });

pageTest("a file that is picked again is read again, and typing only sets it aside", async (page) => {
  const path = join(scratch, "report.json");
  for (const [name, id] of [["PASS", "00c0ffee0001"], ["FAILURE", "00c0ffee0002"]]) {
    writeFileSync(path, sample(name));
    await page.setInputFiles("#file", path);
    await page.locator("#output", { hasText: id }).waitFor();
    assert.equal(await page.inputValue("#file"), "");
  }
  await click(page, "Hide the model");
  const chosen = await output(page);
  for (const undo of [() => page.press("#paste", "Backspace"), () => click(page, "Back to the file")]) {
    await page.press("#paste", "x");
    assert.match(await page.innerText("#source"), /report\.json is set aside/);
    await undo();
    assert.equal(await output(page), chosen);
  }
  await click(page, "Back to the text");
  assert.equal(await page.inputValue("#paste"), "x");
});

pageTest("Clear gives a fresh start", async (page) => {
  const issue = sample(leakyThread);
  await page.fill("#paste", issue);
  await page.getByRole("radio").first().check();
  await click(page, "Keep only the minimum");
  await click(page, "Clear");
  await page.fill("#paste", issue);
  assert.equal(await output(page), hwreport(issue, "sanitize", "-"));
  assert.ok(await page.locator("#reset").isVisible());
});

pageTest("a group that gives away the model says what it brings, and a hidden model stays hidden", async (page) => {
  await openFile(page, released("eight-gpus"));
  await click(page, "Keep only the minimum");
  await box(page, "benchmarks").check();
  assert.match(await output(page), /gpu_model[^]*"benchmarks"/);
  assert.match(await page.innerText("#consequence"), /benchmarks give away.*brings hardware.*model is in the output/);
  await click(page, "Hide the model");
  await click(page, "Keep only the minimum");
  assert.ok(await box(page, "benchmarks").isDisabled());
});

pageTest("an invalid issue shows no sign of success, whichever report is picked", async (page) => {
  await page.fill("#paste", sample(`thread(("ann", PASS), ("ann", changed(PASS, report_id="0" * 12, mine=1)))`));
  for (const radio of await page.getByRole("radio").all()) {
    await radio.check();
    assert.doesNotMatch(await page.innerText("#outcome"), /Passed/);
    const signs = await page.locator("main *").evaluateAll((all) => all.map((each) => getComputedStyle(each, "::before").content));
    assert.ok(!signs.some((sign) => sign.includes("✓")));
  }
});

pageTest("a thread with no authors says how to get them", async (page) => {
  await page.fill("#paste", JSON.parse(sample("fenced(FAILURE) + fenced(PASS)")));
  assert.ok(await page.getByText("gh issue view NUMBER").isVisible());
});

pageTest("a pass is compared with the failure that it answers", async (page) => {
  await page.fill("#paste", sample(`thread(("ann", FAILURE), ("ann", changed(PASS, report_id="0" * 12,
    requested_device="cpu", selected_device="cpu", backend="cpu", hardware=None)), ("ann", PASS))`));
  assert.match(await page.innerText("#changes"), /from report 1 to report 3/);
});

pageTest("without the clipboard, the text is selected", async (page) => {
  await page.fill("#paste", sample("PASS"));
  await page.evaluate(() => (navigator.clipboard.writeText = () => Promise.reject(new Error("denied"))));
  for (const [button, start] of [["Copy as issue text", /^### Outcome/], ["Copy", /^\{/]]) {
    await click(page, button, "press Ctrl+C");
    assert.match(await page.evaluate(() => getSelection().toString()), start);
    assert.ok(await page.locator("pre:focus").isVisible());
  }
});
