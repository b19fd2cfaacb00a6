// Finding a path, however it was typed or copied.

// Case, the form of an accent, joiners, the kind of space and the kind of slash make no difference.
function simplified(text) {
  return text.normalize("NFKC").toLowerCase().replace(/[\u200c\u200d]/g, "").replace(/\s+/g, " ").replace(/[\\/]+/g, "/");
}

// Without quotes, a mention's @, a line number, and a start such as `./`.
function bare(typed) {
  return typed.replace(/^@?(["'`])(.*)\1$/, "$2").replace(/^@?(\.?\/)*/, "").replace(/(:\d+){1,2}$/, "");
}

let searchable;

// The entries that match, and the one among them that is clearly meant, if there is one.
function find(typed) {
  searchable ??= folders.flatMap(childrenOf).map(entry => ({ entry, key: simplified(entry.path) }));
  const where = test => searchable.filter(test).map(({ entry }) => entry);
  const whole = simplified(typed).trim();
  const wanted = bare(whole) || whole;
  const isExact = ({ key }) => key === whole || key === wanted || key === `${wanted}/`;
  const exact = where(isExact);
  let found = [...exact, ...where(item => item.key.includes(wanted) && !isExact(item))];
  // It may lie in a folder that was not listed, or be typed from above the root.
  if (!found.length) found = where(({ entry, key }) => entry.whyUnlisted && `/${wanted}`.includes(`/${key}`));
  if (!found.length && /^(\/|~\/|[a-z]:\/)/.test(whole)) {
    found = where(({ key }) => wanted.endsWith(`/${key}`)).sort((one, other) => other.path.length - one.path.length);
  }
  const [meant] = [exact.filter(entry => entry.path === typed), exact, found].find(some => some.length === 1) ?? [];
  return { found, meant };
}
