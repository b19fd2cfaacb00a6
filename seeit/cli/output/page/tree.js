// The folders and files of the map. `map_data` in map_data.py describes the data.
const { folders: folderRecords, answers } = JSON.parse(document.getElementById("map").textContent);

const folders = [];
for (const [parentNumber, name, groups, whyUnlisted, answer] of folderRecords) {
  const parent = folders[parentNumber];
  const path = parent ? `${parent.path}${name}/` : "";
  const folder = { parent, name: `${name || "."}/`, path, groups, whyUnlisted, answer, subfolders: [] };
  folders.push(folder);
  parent?.subfolders.push(folder);
}

const isOpenable = entry => Boolean(entry.subfolders) && !entry.whyUnlisted;
const byName = (one, other) => (one.name < other.name ? -1 : 1);

// Files are only made when they are needed, so that a large project opens quickly.
function filesIn(folder) {
  folder.files ??= folder.groups
    .flatMap(([answer, names]) => names.split("/").map(name => ({ name, path: folder.path + name, answer })))
    .sort(byName);
  return folder.files;
}

const childrenOf = folder => [...folder.subfolders, ...filesIn(folder)];

// How many files below a folder have each answer, and how many folders there were not listed.
function tallyOf(folder) {
  if (folder.tally) return folder.tally;
  const tally = { files: 0, unlisted: folder.whyUnlisted ? 1 : 0, byAnswer: new Map() };
  const add = (answer, files) => {
    tally.files += files;
    tally.byAnswer.set(answer, (tally.byAnswer.get(answer) ?? 0) + files);
  };
  for (const [answer, names] of folder.groups) add(answer, names.split("/").length);
  for (const below of folder.subfolders.map(tallyOf)) {
    tally.unlisted += below.unlisted;
    for (const [answer, files] of below.byAnswer) add(answer, files);
  }
  folder.tally = tally;
  return tally;
}
