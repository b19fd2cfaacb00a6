"use strict";
// Names are only ever set as text. `_map` in __init__.py describes the data.
const ACCESSES = ["blocked", "hidden", "findable"];
const MOST_TILES = 300;
const [data, search, assistant, trail, reasons, tiles, status] =
  ["map", "search", "assistant", "trail", "reasons", "tiles", "status"].map(id => document.getElementById(id));
const { folders: records, answers } = JSON.parse(data.textContent);

// The `children` of a folder that was not entered are null, and those of a file are undefined.
const entries = [];
const folders = [];
for (const [parentNumber, name, answer, files] of records) {
  const parent = folders[parentNumber];
  const path = parent ? `${parent.path}${name}/` : "";
  const folder = { parent, name: `${name}/`, path, answer, children: files && [] };
  folders.push(folder);
  entries.push(folder);
  parent?.children.push(folder);
  for (const [answer, names] of files ?? []) {
    for (const name of names.split("/")) entries.push({ parent: folder, name, path: path + name, answer });
  }
}
// Files are added last, so that they follow the subfolders.
for (const entry of entries) if (entry.children === undefined) entry.parent.children.push(entry);
let current = folders[0];

function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

const accessOf = entry => answers[entry.answer][assistant.selectedIndex][0];

function count() {
  for (const folder of folders) folder.counts = { blocked: 0, hidden: 0, findable: 0 };
  for (const entry of entries.filter(entry => !entry.children)) {
    for (let above = entry.parent; above; above = above.parent) above.counts[accessOf(entry)]++;
  }
}

function caption(entry, accesses) {
  if (entry.children === undefined) return accessOf(entry);
  if (entry.children === null) return `${accessOf(entry)}, with all that it holds`;
  return accesses.map(access => `${entry.counts[access].toLocaleString("en")} ${access}`).join(", ") || "empty";
}

function tile(entry, label) {
  const counts = entry.children ? entry.counts : { [accessOf(entry)]: 1 };
  const accesses = ACCESSES.filter(access => counts[access]);
  const bar = make("span", "bar");
  for (const access of accesses) bar.appendChild(make("i", access)).style.flexGrow = counts[access];
  const button = make("button", "", make("span", "name", label), bar, make("span", "aside", caption(entry, accesses)));
  if (entry.children) button.style.flexGrow = Math.sqrt(counts.blocked + counts.hidden + counts.findable);
  button.onclick = () => choose(entry);
  return button;
}

function choose(entry) {
  reasons.replaceChildren(make("b", "name", entry.path || "./"));
  answers[entry.answer].forEach(([access, sentences], at) => {
    const verdict = make("b", "", `${assistant.options[at].text}: ${access}.\n`);
    reasons.append(make("p", "", verdict, sentences.join("\n") || "No pattern matches it."));
  });
  if (!entry.children) return;
  current = entry;
  search.value = "";
  draw();
  (tiles.firstChild ?? trail.lastChild).focus({ preventScroll: true });
}

function hint(shown) {
  if (shown > MOST_TILES) return `These are the first ${MOST_TILES} of ${shown}. Search to find the others.`;
  return shown ? "Choose a folder to open it, or a file to see its reasons." : "Nothing is here.";
}

function draw() {
  trail.replaceChildren();
  for (let folder = current; folder; folder = folder.parent) {
    const button = make("button", "name", folder.parent ? folder.name : "./");
    button.onclick = () => choose(folder);
    trail.prepend(button);
  }
  const words = search.value.trim().toLowerCase();
  const shown = words ? entries.filter(entry => entry.path.toLowerCase().includes(words)) : current.children;
  tiles.replaceChildren(...shown.slice(0, MOST_TILES).map(entry => tile(entry, words ? entry.path : entry.name)));
  status.textContent = hint(shown.length);
}

search.oninput = draw;
assistant.onchange = () => { count(); draw(); };
assistant.onchange();
