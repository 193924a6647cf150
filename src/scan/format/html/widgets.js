// Small pieces of text and markup that the views share. Strings only ever become text nodes.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** Replaces an element's children with any number of others. @param {Element} element @param {Node[]} children */
function fill(element, children) {
  element.replaceChildren();
  for (const child of children) element.append(child);
}

/** Such as "1 fix" or "1,200 fixes". @param {number} number @param {string} one */
function count(number, one, many = `${one}s`) {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

/** One of our own sentences, with what is between backticks set as code. @param {string} sentence */
function prose(sentence) {
  return sentence.split("`").map((part, index) => (index % 2 ? make("code", {}, part) : part));
}

/** @param {number} level */
function swatch(level) {
  return make("span", { class: "swatch", "data-level": level });
}

/** @param {number} share */
function percent(share) {
  return share.toLocaleString("en", { style: "percent", maximumSignificantDigits: share < 0.01 ? 1 : 2 });
}

/** Such as "top 2% of lines". @param {number} level @param {"line" | "file"} unit */
function bandName(level, unit) {
  const band = overview.bands[unit].find((band) => band.level === level);
  return band ? `top ${percent(band.share)} of ${unit}s` : `not among the hot ${unit}s`;
}

/** A path that loses its start, and not its telling end, where it does not fit. @param {string} path */
function pathText(path, classes = "") {
  return make("span", { class: `path ${classes}` }, make("bdi", { dir: "ltr" }, path));
}

/** @param {number} score */
function scoreText(score) {
  return `score ${score > 0 && score < 1e-4 ? score.toExponential(2) : score}`;
}

/** Such as "12 files, 3,400 lines", with a dot between. @param {Item} item */
function sizeText(item) {
  const lines = count(item.lines, "line");
  if (item.file === null) return `${count(item.files, "file")} \u00b7 ${lines}`;
  return `${lines} \u00b7 ${count(overview.files[item.file].fixes.length, "fix", "fixes")}`;
}

/**
 * Handles some keys, and leaves those pressed with a modifier to the browser.
 *
 * @param {HTMLElement} element
 * @param {Record<string, (event: KeyboardEvent) => unknown>} actions One that returns false passes its key on.
 */
function onKeys(element, actions) {
  element.addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || !Object.hasOwn(actions, event.key)) return;
    if (actions[event.key](event) === false) return;
    event.preventDefault();
    event.stopPropagation();
  });
}

/** Scrolls a pane, and not the page, to put a child in its middle. @param {Element} pane @param {Element} child */
function centre(pane, child) {
  const [outer, inner] = [pane.getBoundingClientRect(), child.getBoundingClientRect()];
  pane.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
}

/** Makes an element the one of its group that Tab stops at, and focuses it. @param {HTMLElement} element */
function rove(element) {
  element.closest("#map, #entries")?.querySelector("[tabindex='0']")?.setAttribute("tabindex", "-1");
  element.tabIndex = 0;
  element.focus();
}
