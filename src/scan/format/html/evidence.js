// The two panes beside the source. One is about the chosen line. The other lists the file's fixes, and never reorders.

const factsPane = byId("facts");
const fixesPane = byId("file-fixes");

/** @param {number} number @param {Line} line */
function drawLineFacts(number, line) {
  const causes = line.causes.map(([signal, factor]) =>
    make("li", { class: "cause" }, make("code", {}, `\u00d7${factor}`), overview.signals[signal]));
  const what = overview.model === "bugspots" ? "this file" : "this line";
  drawFacts(`Line ${number}`, [swatch(line.level), `${bandName(line.level, "line")} \u00b7 ${scoreText(line.score)}`], [
    listing(`${fixesText(line.fixes)} behind ${what}`, line.fixes.map(drawFix)),
    ...(causes.length ? [listing("Why it is hot", causes)] : []),
  ]);
}

/** For a file without source, which has no line to choose. @param {Spot | undefined} spot */
function drawRangeFacts(spot) {
  if (!spot) return drawFacts("", [], []);
  drawFacts(`Lines ${spot.first}-${spot.last}`, [spot.name ?? ""], [
    listing(`${fixesText(spot.fixes)} behind these lines`, spot.fixes.map(drawFix)),
  ]);
}

/** @type {(title: string, aside: (Node | string)[], sections: Node[]) => void} */
function drawFacts(title, aside, sections) {
  byId("line-title").textContent = title;
  byId("line-heat").replaceChildren(...aside);
  byId("line-bar").hidden = factsPane.hidden = sections.length === 0;
  fill(factsPane, sections);
  factsPane.scrollTop = 0;
}

/** The page knows only the window's fixes. @param {number[]} cited */
function fixesText(cited) {
  return cited.length ? count(cited.length, "fix", "fixes") : "No recent fix";
}

/** @param {string} heading @param {Node[]} entries */
function listing(heading, entries) {
  const list = make("ul");
  fill(list, entries);
  return make("section", {}, make("h3", {}, heading), list);
}

/** @param {number} fix */
function drawFix(fix) {
  const { id, date, subject, reason, url } = fixes[fix];
  const name = make("code", {}, id.slice(0, 7));
  const link = url ? make("a", { href: url, target: "_blank", rel: "noreferrer" }, name) : name;
  return make("li", { class: "fix", "data-fix": fix },
    make("p", {}, subject),
    reason ? make("blockquote", {}, reason) : "",
    make("div", { class: "faint" }, link, date),
  );
}

/** @param {number} file */
function drawFileFixes(file) {
  const cited = overview.files[file].fixes;
  const present = new Set(opened.lines.flatMap((line) => line.fixes));
  const hasLines = opened.lines.length > 0 && overview.model !== "bugspots";
  byId("fixes-title").textContent = `${fixesText(cited)} in this file`;
  fill(fixesPane, cited.map((fix) => {
    const entry = drawFix(fix);
    const button = make("button", { type: "button" }, "Go to its lines");
    button.addEventListener("click", () => goToFix(fix));
    if (hasLines) entry.lastElementChild?.append(present.has(fix) ? button : make("em", {}, "Its lines are gone"));
    return entry;
  }));
  fixesPane.scrollTop = 0;
  const marked = markFix(opened.place.fix);
  if (marked) centre(fixesPane, marked);
}

/** Goes to the next block of a fix's lines. @param {number} fix */
function goToFix(fix) {
  const isIn = opened.lines.map((line) => line.fixes.includes(fix));
  markFix(fix);
  cycle(isIn.flatMap((is, index) => (is && !isIn[index - 1] ? [index] : [])), 1);
}

/** Marks a fix and its lines until another is marked, and gives its entry. @param {number | undefined} fix */
function markFix(fix) {
  opened.place.fix = fix;
  for (const line of opened.lines) line.row.classList.toggle("traced", line.fixes.some((own) => own === fix));
  fixesPane.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const entry = fixesPane.querySelector(`[data-fix="${fix}"]`);
  entry?.setAttribute("aria-current", "true");
  return entry;
}
