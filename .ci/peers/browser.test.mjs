// Drives the heat map of a repository whose paths, source and subjects all try to become markup. Run by browser.sh.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const MARKUP = "</script><img src=x onerror=window.injected=1><script>window.injected=1</script><!--";
const HOSTILE_PATH = `__proto__/"><svg onload=window.injected=1>&amp; #%.js`;
const HOSTILE_LINE = `\t::alert("${MARKUP}");`;
const HOSTILE_SUBJECT = `fix: keep ${MARKUP} as text`;
const FORGE = "https://forge.invalid/acme/shop";

const folder = mkdtempSync(join(tmpdir(), "heat-map-"));
const repo = join(folder, "repo");
const env = { PATH: process.env.PATH, HOME: folder, GIT_CONFIG_NOSYSTEM: "1" };
const run = (program, ...args) => execFileSync(program, args, { cwd: repo, env, encoding: "utf8", stdio: "pipe" });

/** Commits a file of distinct lines, some of them replaced, and gives the commit's id. */
function commit(subject, path, length, replaced = {}) {
  const lines = Array.from({ length }, (_, line) => `${replaced[line + 1] ?? `let v${length}_${line} = f();`}\n`);
  mkdirSync(dirname(join(repo, path)), { recursive: true });
  writeFileSync(join(repo, path), lines.join(""));
  run("git", "add", "--all");
  run("git", "-c", "user.name=Tester", "-c", "user.email=tester@example.com", "commit", "--message", subject);
  return run("git", "rev-parse", "HEAD").trim();
}

mkdirSync(repo);
run("git", "init", "--initial-branch=main");
run("git", "remote", "add", "origin", FORGE);
commit("Add the router", "src/web/router.js", 200);
commit("Add the store", "src/store.js", 150);
commit("Add a guide", "README.md", 5);
commit("Add a line break", "line\nbreak\u202e.js", 40);
const beforeFixes = commit("Add markup", HOSTILE_PATH, 120);
commit("fix: close the socket", "src/web/router.js", 200, { 20: "close();" });
const routerFix = commit("fix: decode once", "src/web/router.js", 200, { 20: "close();", 150: "decode();" });
commit("fix: quote", HOSTILE_PATH, 120, { 60: "quote();" });
commit(HOSTILE_SUBJECT, HOSTILE_PATH, 120, { 60: HOSTILE_LINE });
const withTable = commit("Add a table", "src/table.js", 20_001);
run("git", "reset", "--hard", "HEAD~");

const browser = await chromium.launch({ executablePath: process.env.CHROMIUM, args: ["--disable-gpu"] });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** A test on a scan's page, which must also cause no error, no request and no injected script. */
function onPage(name, args, steps) {
  test(name, async () => {
    const file = join(folder, "heat.html");
    writeFileSync(file, run(process.env.LINESPOTS, "scan", "--format", "html", ...args));
    const url = pathToFileURL(file).href;
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, offline: true });
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    page.on("request", (request) => request.url().split("#")[0] === url || problems.push(request.url()));
    await page.goto(url);
    await settle(page);
    await steps(page, problems);
    assert.equal(await page.evaluate(() => window.injected), undefined);
    assert.equal(await page.locator("img, svg").count(), 0);
    assert.deepEqual(problems, []);
    await page.close();
  });
}

/** Waits until the page has reacted to a change of size. */
const settle = (page) =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
const text = (page, selector) => page.locator(selector).first().textContent();
const focused = (page) => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
const arriveAt = (page, name) => page.locator("#crumbs [aria-current]").getByText(name, { exact: true }).waitFor();
const LINESPOTS = ["--model", "linespots"];

for (const model of ["tuned", "linespots", "bugspots"]) {
  onPage(`hostile text stays text under ${model}`, ["--model", model], async (page) => {
    await page.fill("#search", "onload");
    await page.click("#entries a");
    await arriveAt(page, HOSTILE_PATH.split("/")[1]);
    assert.equal(await text(page, "#crumbs"), `All files / ${HOSTILE_PATH.replace("/", " / ")}`);
    await page.click("#line-60");
    assert.equal(await text(page, "#line-60 code"), HOSTILE_LINE);
    assert.equal(await text(page, ".fix p"), HOSTILE_SUBJECT);
    await page.fill("#search", "break");
    assert.equal(await text(page, "#entries b"), String.raw`line\nbreak\u{202e}.js`);
  });

  onPage(`a history without fixes says so under ${model}`, ["--model", model, "--rev", beforeFixes], async (page) => {
    assert.match(await page.innerText("#warning"), /^No fixes were found/);
    await page.locator(".tile:not(.open)", { hasText: "store.js" }).click();
    await arriveAt(page, "store.js");
    assert.equal(await page.locator(".line").count(), 150);
  });
}

onPage("the policy refuses markup and requests", LINESPOTS, async (page, problems) => {
  await assert.rejects(page.evaluate(() => (document.body.innerHTML = "<b>")), /TrustedHTML/);
  await assert.rejects(page.evaluate(() => fetch("data:,text")), /Failed to fetch/);
  await settle(page);
  problems.length = 0;
});

onPage("search finds paths, subjects and ids", LINESPOTS, async (page) => {
  await page.keyboard.press("/");
  await page.keyboard.type("web/ SOCKET");
  assert.deepEqual(await page.locator("#entries a > :nth-child(2)").allTextContents(), ["router.js:17-23"]);
  assert.equal(await page.locator(".unmatched:not(.open)").count(), 3);
  await page.fill("#search", routerFix.slice(0, 10));
  assert.match(await text(page, "#entries a"), /router.js:147-153.*fix: decode once/);
  await page.fill("#search", "(nothing");
  assert.equal(await text(page, "#tally"), "No path or fix matches the search.");
  await page.keyboard.press("Escape");
  assert.equal(await page.locator("#entries a").count(), 3);
});

onPage("the keyboard zooms, opens a file, reads its fixes and returns", LINESPOTS, async (page) => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await press("Tab", "Tab", "Tab", "ArrowRight");
  assert.match(await focused(page), /^__proto__\/, 1 file/);
  await press("ArrowLeft", "Enter");
  await arriveAt(page, "src");
  await press("Enter");
  await arriveAt(page, "web");
  await press("Enter");
  await arriveAt(page, "router.js");
  assert.equal(await text(page, "#line-title"), "Line 147");
  assert.equal(await page.getAttribute(".fix a", "href"), `${FORGE}/commit/${routerFix}`);
  await press("p", "ArrowDown");
  assert.deepEqual([await text(page, "#line-title"), await text(page, ".fix p")], ["Line 18", "fix: close the socket"]);
  await press("Escape");
  await arriveAt(page, "web");
  await press("Escape");
  await arriveAt(page, "src");
  assert.match(await focused(page), /^src\/web\//);

  await press("/", "ArrowDown", "ArrowDown", "Enter");
  await arriveAt(page, "router.js");
  await page.goBack();
  await arriveAt(page, "src");
  assert.match(await focused(page), /router.js:17-23/);
});

onPage("the scale is ordered by lightness in both themes", LINESPOTS, async (page) => {
  const lightness = () => page.evaluate(() => [0, 1, 2, 3, 4, 5].map((level) => {
    const swatch = document.querySelector(".swatch");
    swatch.dataset.level = level;
    const [red, green, blue] = getComputedStyle(swatch).backgroundColor.match(/\d+/g);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
  }));
  const light = await lightness();
  assert.deepEqual(light, light.toSorted((a, b) => b - a));
  await page.click("#theme");
  const dark = await lightness();
  assert.deepEqual(dark, dark.toSorted((a, b) => a - b));
  assert.ok(dark[0] < dark[5] && light[0] > light[5]);
});

onPage("a narrow window needs no sideways scrolling, and is told what is left out", LINESPOTS, async (page) => {
  await page.setViewportSize({ width: 360, height: 700 });
  await page.click("#entries a");
  await page.locator("#line-60").waitFor();
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth - innerWidth), 0);
  assert.equal(await text(page, "#left-out-summary"), "Left out: 1 file out of scope");
});

onPage("a file without source says why", [...LINESPOTS, "--rev", withTable], async (page) => {
  assert.match(await text(page, "#left-out-summary"), /1 file without source/);
  await page.locator(".tile:not(.open)", { hasText: "table.js" }).click();
  await arriveAt(page, "table.js");
  assert.match(await page.innerText("#absent"), /not in the page/);
});
