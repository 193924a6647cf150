// The frame around the views, and which of them shows. The place is in the address, so Back and bookmarks work.

const search = /** @type {HTMLInputElement} */ (byId("search"));
const shown = {
  item: root,
  /** The folder last drawn, to which a closed file returns. */
  folder: root,
  /** @type {HTMLElement | null} The entry of the ranking from which the file was opened. */
  opener: null,
};

function drawHeading() {
  const { project, model, commits, rev, warning, bands } = overview;
  document.title = byId("title").textContent = project ? `Heat map of ${project}` : "Heat map";
  byId("basis").append(...prose(
    `Scored by the ${model} model, going by ${count(commits, "commit")} up to \`${rev}\`, ` +
    `with ${count(overview.fixes, "fix", "fixes")}`,
  ));
  byId("warning").hidden = !warning;
  byId("warning").append(...prose(warning ?? ""), bands.length ? " All heat here comes from other signals." : "");
}

function drawLegend() {
  const { bands } = overview;
  const names = bands.map(({ share }, index) => (index ? percent(share) : `Top ${percent(share)} of lines`));
  fill(byId("legend"), [
    ...bands.map(({ level }, index) => make("li", {}, swatch(level), names[index])),
    make("li", {}, swatch(0), bands.length ? "The rest" : "No line has a score"),
  ]);
}

function drawLeftOut() {
  const { files, skipped, outOfScope, withoutLines } = overview;
  const withoutSource = files.filter((_, file) => !hasSource(file)).length;
  /** @type {[number, string, (Node | string)[][]][]} */
  const kinds = [
    [outOfScope, "out of scope", [prose(
      "The default scope is production source. `--all-files`, `--include`, `--exclude` and the paths given to " +
      "`scan` change it.",
    )]],
    [withoutSource, "without source", [prose(
      "They are on the map, but the page has room only for the source of the hottest, and none for very large " +
      "files. Scan a folder to see more of it.",
    )]],
    [withoutLines, "empty or binary", [["They have no lines to score."]]],
    [skipped.length, "skipped", [["They could not be read."], ...skipped.map((sentence) => [sentence])]],
  ];
  const present = kinds.filter(([number]) => number > 0);
  const titles = present.map(([number, kind]) => `${count(number, "file")} ${kind}`);
  byId("left-out-summary").textContent = `Left out: ${titles.join(", ") || "nothing"}`;
  fill(byId("left-out"), present.flatMap(([, , [reason, ...details]], index) => [
    make("li", {}, make("b", {}, `${titles[index]}. `), ...reason),
    ...details.map((detail) => make("li", {}, ...detail)),
  ]));
}

/** @param {Item} item */
function drawCrumbs(item) {
  const above = lineage(item).slice(1).reverse();
  byId("crumbs").replaceChildren(
    ...above.flatMap((folder) => [make("a", { href: address(folder) }, folder.name), " / "]),
    make("span", { "aria-current": "location" }, item.name),
  );
  const passed = innermost(item).path.slice(item.path.length);
  byId("size").textContent = sizeText(item) + (passed && ` \u00b7 all in ${passed}`);
}

function applySearch() {
  fadeOthers(rank(shown.folder, search.value));
}

/** Shows the place in the address. @param {boolean} movesFocus */
function showPlace(movesFocus) {
  const { item, line } = addressed(location.hash);
  const [left, isFile] = [shown.item, item.file !== null];
  shown.item = item;
  if (left.file === null) shown.opener = entryList.querySelector(":focus");
  map.hidden = byId("ranking").hidden = isFile;
  byId("viewer").hidden = byId("evidence").hidden = !isFile;
  byId("steps").hidden = tip.hidden = true;
  byId("reading").textContent = isFile
    ? "Bar: heat \u00b7 2\u00d7: two fixes are behind the line"
    : "Area: number of lines \u00b7 Colour: the file's hottest line";
  drawCrumbs(item);
  if (item.file !== null) return openFile(item.file, line);

  const opener = left.file !== null && item === shown.folder ? shown.opener : null;
  shown.folder = item;
  drawMap(item);
  // The ranking is left as it was for a reader who is working through it.
  if (opener) return rove(opener);
  applySearch();
  if (movesFocus) focusMap(left);
}

/** Closes the file, or goes up to the next folder that looks different. */
function goUp() {
  const { item, folder } = shown;
  const above = lineage(item).find((it) => innermost(it) !== innermost(item)) ?? root;
  location.hash = address(item.file === null ? above : folder);
}

function clearSearch() {
  const isInRanking = entryList.contains(document.activeElement);
  search.value = "";
  shown.opener = null;
  applySearch();
  if (isInRanking) focusEntry(0);
}

function searchEverywhere() {
  if (shown.item === root) return applySearch();
  history.pushState(null, "", address(root));
  shown.opener = null;
  showPlace(false);
}

function setUpTheme() {
  const { dataset } = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  const other = () => ((dataset.theme ? dataset.theme === "dark" : system.matches) ? "Light" : "Dark");
  const label = () => (byId("theme").textContent = `${other()} theme`);
  byId("theme").addEventListener("click", () => {
    dataset.theme = other().toLowerCase();
    label();
  });
  system.addEventListener("change", label);
  label();
}

search.addEventListener("input", searchEverywhere);
onKeys(search, {
  ArrowDown: () => focusEntry(0),
  Enter: () => shown.item.file === null && entryList.querySelector("a")?.click(),
  Escape: () => search.value !== "" && clearSearch(),
});
onKeys(document.documentElement, {
  "/": (event) => event.target !== search && (search.focus(), search.select()),
  Escape: () => (shown.item === root ? clearSearch() : goUp()),
});
addEventListener("hashchange", () => showPlace(true));
new ResizeObserver(() => {
  if (map.hidden) return;
  drawMap(shown.folder);
  fadeOthers(ranking.files.map(({ item }) => item));
}).observe(map);

setUpTheme();
drawHeading();
drawLegend();
drawLeftOut();
showPlace(false);
