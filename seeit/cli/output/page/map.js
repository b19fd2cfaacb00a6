// Draws the map. Names are only ever set as text.
const FIRST_ENTRIES = 100;
const MORE_ENTRIES = 1000;
const WHY_UNLISTED = {
  "left out": "This is a dependency folder, so its files are not on this page. Ask seeit about any of them.",
  unreadable: "This folder could not be read, so its files are not on this page.",
};
const [search, assistant, whom, legend, trail, status, list, more] =
  ["search", "assistant", "whom", "legend", "trail", "status", "entries", "more"].map(id => document.getElementById(id));
// From the most exposed to the least.
const COLOURS = [...legend.children].map(item => item.dataset.colour);

let current = folders[0];
let mostShown = FIRST_ENTRIES;
// The entry whose reasons are shown.
let chosen = null;

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

const number = value => value.toLocaleString("en");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const tagOf = answer => answers[answer].tags[assistant.selectedIndex];
const sizeOf = entry => (isOpenable(entry) ? tallyOf(entry).files : 1);

// An entry's files, counted by what the chosen assistant says of them.
function sharesOf(entry) {
  const shares = new Map();
  for (const [answer, files] of isOpenable(entry) ? tallyOf(entry).byAnswer : [[entry.answer, 1]]) {
    const [colour, caption] = tagOf(answer);
    shares.set(caption, { colour, caption, files: files + (shares.get(caption)?.files ?? 0) });
  }
  return [...shares.values()].sort((one, other) => COLOURS.indexOf(one.colour) - COLOURS.indexOf(other.colour));
}

function captionOf(entry) {
  if (entry.whyUnlisted) return `${tagOf(entry.answer)[1]} · files not listed`;
  if (!isOpenable(entry)) return tagOf(entry.answer)[1];
  const parts = sharesOf(entry).map(({ caption, files }) => `${number(files)} ${caption}`);
  const { unlisted } = tallyOf(entry);
  if (unlisted) parts.push(`${counted(unlisted, "folder")} not listed`);
  return parts.join(" · ") || "empty";
}

// A leak must not go unseen because the menu is on another assistant.
function otherLeaksOf(entry) {
  const numbers = isOpenable(entry) ? [...tallyOf(entry).byAnswer.keys()] : [entry.answer];
  const hasLeak = option => numbers.some(answer => answers[answer].tags[option.index][0] === "leaked");
  const titles = [...assistant.options].filter(option => !option.selected && hasLeak(option)).map(option => option.text);
  return titles.length ? [make("span", "bad", `${isOpenable(entry) ? "has a leak" : "leaked"} for ${titles.join(", ")}`)] : [];
}

function barOf(entry, largest) {
  const bar = make("span", "bar");
  for (const { colour, files } of sharesOf(entry)) bar.appendChild(make("i", colour)).style.flexGrow = files;
  // By the square root, a small folder can still be seen beside a huge one.
  bar.style.width = `${100 * Math.sqrt(sizeOf(entry) / largest)}%`;
  return bar;
}

function itemFor(entry, label, largest) {
  const name = make("span", "name", label);
  const said = make("span", "said", make("span", "aside", captionOf(entry)), " ", ...otherLeaksOf(entry));
  const button = make("button", "", name, barOf(entry, largest), said);
  button.onclick = () => choose(entry);
  if (!isOpenable(entry)) button.setAttribute("aria-expanded", entry === chosen);
  entry.button = button;
  return make("li", "", button, ...(entry === chosen ? [reasonsFor(entry)] : []));
}

// The reasons stand below their entry, where they can cover nothing.
function reasonsFor(entry) {
  const close = make("button", "", "Close");
  close.onclick = () => choose(entry);
  const box = Object.assign(make("div", "", close, make("b", "name", entry.path)), { id: "reasons" });
  if (entry.whyUnlisted) box.append(make("p", "warning", WHY_UNLISTED[entry.whyUnlisted]));
  for (const [indent, ...spans] of answers[entry.answer].lines) {
    const line = make("p", "line", ...spans.map(([text, style]) => make("span", style, text)));
    box.appendChild(line).style.paddingLeft = `${indent}ch`;
  }
  return box;
}

function drawTrail() {
  trail.replaceChildren();
  for (let folder = current; folder; folder = folder.parent) {
    const button = make("button", "name", folder.name);
    button.onclick = () => choose(folder);
    trail.prepend(button);
  }
}

function statusOf(entries, isSearch) {
  const cut = entries.length > mostShown ? ` The first ${number(mostShown)} of ${number(entries.length)} are shown.` : "";
  if (!isSearch) return `${counted(sizeOf(current), "file")}: ${captionOf(current)}.${cut}`;
  return entries.length ? `Found ${counted(entries.length, "path")}.${cut}` : "No file or folder on this page has that path.";
}

function draw() {
  const isSearch = search.value.trim() !== "";
  const entries = isSearch ? find(search.value).found : childrenOf(current);
  const shown = entries.slice(0, mostShown);
  const largest = shown.reduce((most, entry) => Math.max(most, sizeOf(entry)), 1);
  const colours = sharesOf(folders[0]).map(share => share.colour);
  for (const item of legend.children) item.hidden = !colours.includes(item.dataset.colour);
  whom.textContent = assistant.value;
  drawTrail();
  trail.hidden = isSearch;
  status.textContent = statusOf(entries, isSearch);
  list.replaceChildren(...shown.map(entry => itemFor(entry, isSearch ? entry.path : entry.name, largest)));
  more.hidden = shown.length === entries.length;
  more.textContent = `Show ${number(Math.min(entries.length - shown.length, MORE_ENTRIES))} more`;
}

function isInSight(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return top >= 0 && bottom <= innerHeight;
}

function startAfresh() {
  chosen = null;
  mostShown = FIRST_ENTRIES;
  draw();
}

// Opens a folder, or shows or hides the reasons of anything else.
function choose(entry) {
  if (isOpenable(entry)) {
    current = entry;
    search.value = "";
    startAfresh();
    trail.lastChild.focus();
    if (!isInSight(list.firstChild ?? status)) trail.scrollIntoView();
  } else {
    chosen = entry === chosen ? null : entry;
    draw();
    entry.button.parentNode.scrollIntoView({ block: "nearest" });
    entry.button.focus();
  }
  remember();
}

// The browser keeps this for Back and for a reload. Left alone, it would restore only the menu.
function remember() {
  history.replaceState({ assistant: assistant.selectedIndex, folder: current.path }, "");
}

function restore() {
  // The same file may hold a newer page by now.
  assistant.selectedIndex = Math.min(history.state?.assistant ?? 0, assistant.length - 1);
  current = folders.find(folder => folder.path === history.state?.folder && isOpenable(folder)) ?? folders[0];
  draw();
}

search.oninput = startAfresh;
search.onkeydown = event => {
  const meant = event.key === "Enter" && !event.isComposing && search.value.trim() && find(search.value).meant;
  if (!meant) return;
  // The key would otherwise also press the button that gets the focus.
  event.preventDefault();
  if (meant !== chosen) choose(meant);
};
assistant.onchange = () => {
  draw();
  remember();
};
more.onclick = () => {
  const firstNew = mostShown;
  mostShown += MORE_ENTRIES;
  draw();
  list.children[firstNew].firstChild.focus();
};
addEventListener("keydown", event => {
  if (event.key === "Escape" && chosen) choose(chosen);
});
addEventListener("hashchange", remember);
addEventListener("pageshow", restore);
restore();
