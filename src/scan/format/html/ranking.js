// The list beside the map: the hotspots or the files that are in a folder and match the search.

/**
 * @typedef {object} Entry
 * @property {number} rank In the whole tree.
 * @property {Item} item
 * @property {Heat & { first?: number, last?: number }} heat
 * @property {number | undefined} fix The newest fix that matches the search.
 */

const ENTRIES_AT_ONCE = 100;

const entryList = byId("entries");
const ranking = {
  /** @type {Entry[]} */ hotspots: [],
  /** @type {Entry[]} */ files: [],
  prefersFiles: false,
  /** Why the list would be empty. */
  emptiness: "",
};

/** Lists what matches, and gives the files that do. @param {Item} folder @param {string} query */
function rank(folder, query) {
  const match = matcher(query);
  /** @type {(heat: Entry["heat"], item: Item, index: number) => Entry[]} */
  const entry = (heat, item, index) => {
    const found = item.path.startsWith(folder.path) && match(item.path, heat.fixes);
    return found ? [{ rank: index + 1, item, heat, fix: found.fix }] : [];
  };
  ranking.hotspots = overview.hotspots.flatMap((spot, index) => entry(spot, fileItems[spot.file], index));
  ranking.files = overview.files.flatMap((file, index) => entry(file, fileItems[index], index));
  ranking.emptiness = query.trim() ? "No path or fix matches the search." : "There are no files to rank.";
  drawRanking(ENTRIES_AT_ONCE);
  return ranking.files.map(({ item }) => item);
}

/** @param {number} limit */
function drawRanking(limit) {
  const showsFiles = ranking.prefersFiles || ranking.hotspots.length === 0;
  const entries = showsFiles ? ranking.files : ranking.hotspots;
  byId("show-hotspots").hidden = ranking.hotspots.length === 0;
  byId("show-hotspots").textContent = count(ranking.hotspots.length, "hotspot");
  byId("show-hotspots").ariaPressed = String(!showsFiles);
  byId("show-files").textContent = count(ranking.files.length, "file");
  byId("show-files").ariaPressed = String(showsFiles);
  fill(entryList, entries.slice(0, limit).map(drawEntry));
  byId("more").hidden = entries.length <= limit;
  byId("tally").textContent = entries.length
    ? `${Math.min(limit, entries.length)} of ${count(entries.length, showsFiles ? "file" : "hotspot")}`
    : ranking.emptiness;
}

/** @param {Entry} entry @param {number} index */
function drawEntry({ rank, item, heat, fix }, index) {
  const { first, last, level, score } = heat;
  const lines = first === undefined ? "" : first === last ? `:${first}` : `:${first}-${last}`;
  const title = `${item.path}${lines}\n${scoreText(score)}, ${bandName(level)}`;
  const link = make("a", { class: "entry", href: address(item, first), tabindex: index ? -1 : 0, title },
    make("span", { class: "rank", "data-level": level }, score > 0 ? String(rank) : "\u2013"),
    make("span", {}, make("b", {}, item.name), make("span", { class: "faint" }, lines)),
    make("span", { class: "faint" }, count(heat.fixes.length, "fix", "fixes")),
  );
  if (item.parent?.path) link.append(make("span", { class: "wide faint" }, item.parent.path));
  if (fix !== undefined) link.append(make("span", { class: "wide" }, fixes[fix].subject));
  for (const type of ["pointerenter", "focus"]) link.addEventListener(type, () => pointAt(item));
  for (const type of ["pointerleave", "blur"]) link.addEventListener(type, () => pointAt(null));
  return make("li", {}, link);
}

/** Focuses an entry, if there is such a one. @param {number} index */
function focusEntry(index) {
  const link = entryList.querySelectorAll("a")[index];
  if (link) rove(link);
}

/** @param {number} step */
function stepInRanking(step) {
  focusEntry([...entryList.children].findIndex((entry) => entry.contains(document.activeElement)) + step);
}

for (const id of ["show-hotspots", "show-files"]) {
  byId(id).addEventListener("click", () => {
    ranking.prefersFiles = id === "show-files";
    drawRanking(ENTRIES_AT_ONCE);
  });
}
byId("more").addEventListener("click", () => {
  const shown = entryList.children.length;
  drawRanking(2 * shown);
  focusEntry(shown);
});
onKeys(entryList, {
  ArrowDown: () => stepInRanking(1),
  ArrowUp: () => stepInRanking(-1),
  Home: () => focusEntry(0),
  End: () => focusEntry(entryList.children.length - 1),
});
