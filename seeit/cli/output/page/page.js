"use strict";
// Names are only ever set as text. `_map` in __init__.py describes the data.
const ACCESSES = ["blocked", "hidden", "findable"], MOST_TILES = 300;
const [data, search, assistant, trail, reasons, tiles, status] =
  ["map", "search", "assistant", "trail", "reasons", "tiles", "status"].map(id => document.getElementById(id));
const { folders, answers } = JSON.parse(data.textContent);
const entries = [], nodes = [];
for (const [at, name, answer, files] of folders) {
  const parent = nodes[at], path = parent ? `${parent.path}${name}/` : "";
  const folder = { parent, name: `${name}/`, path, answer, children: files && [] };
  nodes.push(folder);
  entries.push(folder);
  parent?.children.push(folder);
  for (const [answer, names] of files ?? []) {
    for (const name of names.split("/")) entries.push({ parent: folder, name, path: path + name, answer });
  }
}
for (const entry of entries) if (entry.children === undefined) entry.parent.children.push(entry);
let current = nodes[0];

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}
const accessOf = entry => answers[entry.answer][assistant.selectedIndex][0];

function count() {
  for (const folder of nodes) folder.counts = { blocked: 0, hidden: 0, findable: 0 };
  for (const entry of entries) {
    if (!entry.children) for (let above = entry.parent; above; above = above.parent) above.counts[accessOf(entry)]++;
  }
}

function tile(entry, label) {
  const counts = entry.children ? entry.counts : { [accessOf(entry)]: 1 }, present = ACCESSES.filter(each => counts[each]);
  const bar = make("span", "bar", ...present.map(each => make("i", each)));
  present.forEach((each, at) => (bar.children[at].style.flexGrow = counts[each]));
  const said = entry.children ? present.map(each => `${counts[each].toLocaleString("en")} ${each}`).join(", ") || "empty"
    : accessOf(entry) + (entry.children === null ? ", with all that it holds" : "");
  const button = make("button", "", make("span", "name", label), bar, make("span", "aside", said));
  if (entry.children) button.style.flexGrow = Math.sqrt(present.reduce((sum, each) => sum + counts[each], 0));
  button.onclick = () => choose(entry);
  return button;
}

function choose(entry) {
  reasons.replaceChildren(make("b", "name", entry.path || "./"), ...answers[entry.answer].map(([access, said], at) =>
    make("p", "", make("b", "", `${assistant.options[at].text}: ${access}.\n`), said.join("\n") || "No pattern matches it.")));
  if (!entry.children) return;
  [current, search.value] = [entry, ""];
  draw();
  (tiles.firstChild ?? trail.lastChild).focus({ preventScroll: true });
}

function draw() {
  const words = search.value.trim().toLowerCase(), above = [];
  const shown = words ? entries.filter(entry => entry.path.toLowerCase().includes(words)) : current.children;
  for (let folder = current; folder; folder = folder.parent) above.unshift(folder);
  trail.replaceChildren(...above.map(folder =>
    Object.assign(make("button", "name", folder.parent ? folder.name : "./"), { onclick: () => choose(folder) })));
  tiles.replaceChildren(...shown.slice(0, MOST_TILES).map(entry => tile(entry, words ? entry.path : entry.name)));
  status.textContent = shown.length > MOST_TILES ? `These are the first ${MOST_TILES} of ${shown.length}. Search to find the others.`
    : shown.length ? "Choose a folder to open it, or a file to see its reasons." : "Nothing is here.";
}

search.oninput = draw;
assistant.onchange = () => { count(); draw(); };
assistant.onchange();
