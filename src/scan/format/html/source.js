// One file: its shaded source, and the fixes behind the chosen line.

/** @typedef {Heat & { row: HTMLElement }} Line */

const LINES_A_PAGE = 25;

const sourceList = byId("source");
const ruler = byId("ruler");
const opened = {
  /** @type {Line[]} */ lines: [],
  /** @type {number[]} */ fixes: [],
  /** An index into `lines`. */
  chosen: 0,
};

/**
 * Shows a file at a line. For line 0 that is its hottest, and for a hotspot's first line the hotspot's hottest.
 *
 * @param {number} file
 * @param {number} line
 */
function openFile(file, line) {
  const spot = overview.hotspots.find((spot) => spot.file === file && spot.first === line);
  const source = readSource(file);
  opened.lines = source ? drawLines(source) : [];
  opened.fixes = [...new Set([...overview.files[file].fixes, ...opened.lines.flatMap((line) => line.fixes)])];
  fill(sourceList, opened.lines.map(({ row }) => row));
  drawRuler();
  sourceList.hidden = ruler.hidden = !source;
  byId("absent").hidden = Boolean(source);
  byId("steps").hidden = !opened.lines.some(({ level }) => level > 0);
  if (!source) return showWithoutSource(file, spot);
  const best = (spot ?? overview.files[file]).score;
  const hottest = opened.lines.findIndex(({ score }, index) => index + 1 >= line && score === best);
  sourceList.focus();
  choose(line && !spot ? line - 1 : hottest, "center");
}

/** @param {number} file @param {Hotspot | undefined} spot */
function showWithoutSource(file, spot) {
  byId("absent").replaceChildren(...prose(
    "This file's source is not in the page, which has room only for the hottest files and none for very large ones. " +
    "`linespots explain PATH` shows any file.",
  ));
  byId("absent").focus();
  if (spot) drawEvidence(`Lines ${spot.first}-${spot.last}`, spot, "these lines");
  else drawEvidence("Hottest line", overview.files[file], "this file");
}

/** @type {(source: Source) => Line[]} */
function drawLines({ text, scores, levels, stretches }) {
  const changes = new Map(stretches);
  /** @type {number[]} */
  let cited = [];
  return text.split("\n").map((code, index) => {
    cited = changes.get(index + 1) ?? cited;
    const level = Number(levels[index] ?? 0);
    const row = make("div", { class: "line", id: `line-${index + 1}`, role: "option", "data-level": level },
      make("span", {}, String(index + 1)),
      make("i"),
      cited.length
        ? make("span", { class: "count", title: count(cited.length, "fix", "fixes") }, `${cited.length}\u00d7`)
        : make("span"),
      make("code", {}, code),
    );
    return { row, level, score: scores[index] ?? 0, fixes: cited };
  });
}

/** Draws the whole file's heat beside the scroll bar. */
function drawRuler() {
  const { lines } = opened;
  ruler.replaceChildren();
  for (let start = 0, end = 1; start < lines.length; end++) {
    const { level } = lines[start];
    if (lines[end]?.level === level) continue;
    const mark = make("i", { "data-level": level });
    mark.style.top = `${(100 * start) / lines.length}%`;
    mark.style.height = `${(100 * (end - start)) / lines.length}%`;
    if (level > 0) ruler.append(mark);
    start = end;
  }
}

/** Chooses a line, or the nearest that there is. @param {number} index @param {ScrollLogicalPosition} block */
function choose(index, block = "nearest") {
  opened.lines[opened.chosen]?.row.removeAttribute("aria-selected");
  opened.chosen = Math.max(0, Math.min(index, opened.lines.length - 1));
  const line = opened.lines[opened.chosen];
  line.row.ariaSelected = "true";
  line.row.scrollIntoView({ block });
  sourceList.setAttribute("aria-activedescendant", line.row.id);
  drawEvidence(`Line ${opened.chosen + 1}`, line, overview.model === "bugspots" ? "this file" : "this line");
}

/** Goes to the first line of the next or previous shaded block, and round at the ends. @param {1 | -1} direction */
function stepToHeat(direction) {
  const { lines, chosen } = opened;
  const starts = lines.flatMap(({ level }, index) => (level > 0 && !lines[index - 1]?.level ? [index] : []));
  if (direction < 0) starts.reverse();
  if (starts.length) choose(starts.find((start) => direction * (start - chosen) > 0) ?? starts[0], "center");
}

/** @param {string} title @param {Heat} heat @param {string} what */
function drawEvidence(title, heat, what) {
  byId("line-title").textContent = title;
  byId("line-heat").replaceChildren(swatch(heat.level), `${bandName(heat.level)} \u00b7 ${scoreText(heat.score)}`);
  const own = new Set(heat.fixes);
  const others = opened.fixes.filter((fix) => !own.has(fix));
  /** @type {(heading: string, cited: number[]) => Node} */
  const section = (heading, cited) => {
    const list = make("ul");
    fill(list, cited.map(drawFix));
    return make("section", {}, make("h3", {}, heading), list);
  };
  fill(byId("fix-lists"), [
    section(`${own.size ? count(own.size, "fix", "fixes") : "No fix"} behind ${what}`, heat.fixes),
    ...(others.length ? [section(`${count(others.length, "fix", "fixes")} elsewhere in this file`, others)] : []),
  ]);
  trace(null);
}

/** @param {number} fix */
function drawFix(fix) {
  const { id, date, subject, url } = fixes[fix];
  const name = make("code", {}, id.slice(0, 7));
  const link = url ? make("a", { href: url, target: "_blank", rel: "noreferrer" }, name) : name;
  const facts = make("div", { class: "faint" }, link, date);
  const entry = make("li", { class: "fix" }, make("p", {}, subject), facts);
  if (opened.lines.length && overview.model !== "bugspots") {
    const button = facts.appendChild(make("button", { type: "button" }, "Go to its lines"));
    button.addEventListener("click", () => goToFix(fix));
    for (const type of ["pointerenter", "focusin"]) entry.addEventListener(type, () => trace(fix));
    for (const type of ["pointerleave", "focusout"]) entry.addEventListener(type, () => trace(null));
  }
  return entry;
}

/** Goes to the next block of a fix's lines. @param {number} fix */
function goToFix(fix) {
  const isIn = opened.lines.map((line) => line.fixes.includes(fix));
  const starts = isIn.flatMap((is, index) => (is && !isIn[index - 1] ? [index] : []));
  sourceList.focus();
  choose(starts.find((start) => start > opened.chosen) ?? starts[0] ?? opened.chosen, "center");
  trace(fix);
}

/** Marks the lines that a fix is behind. @param {number | null} fix */
function trace(fix) {
  for (const line of opened.lines) line.row.classList.toggle("traced", fix !== null && line.fixes.includes(fix));
}

sourceList.addEventListener("click", (event) => {
  const index = opened.lines.findIndex(({ row }) => row.contains(/** @type {Node} */ (event.target)));
  if (index >= 0) choose(index);
});
ruler.addEventListener("click", (event) => {
  const { top, height } = ruler.getBoundingClientRect();
  choose(Math.floor(((event.clientY - top) / height) * opened.lines.length), "center");
});
byId("next").addEventListener("click", () => stepToHeat(1));
byId("previous").addEventListener("click", () => stepToHeat(-1));
onKeys(sourceList, {
  ArrowDown: () => choose(opened.chosen + 1),
  ArrowUp: () => choose(opened.chosen - 1),
  PageDown: () => choose(opened.chosen + LINES_A_PAGE),
  PageUp: () => choose(opened.chosen - LINES_A_PAGE),
  Home: () => choose(0),
  End: () => choose(Infinity),
  n: () => stepToHeat(1),
  p: () => stepToHeat(-1),
});
