// Puts things in order: by keys, and by how well their names answer a search.

const alphabet = new Intl.Collator("en", {numeric: true});

/** Compares arrays of numbers or texts, element by element. */
function compareKeys(a, b) {
  const i = a.findIndex((value, place) => value !== b[place]);
  if (i < 0) return 0;
  return typeof a[i] === "string" ? alphabet.compare(a[i], b[i]) : a[i] - b[i];
}

/** A copy with the lowest key first. `keyOf` gives an array, and items with equal keys keep their order. */
const sortedBy = (items, keyOf) =>
  items.map((item) => [keyOf(item), item]).sort(([a], [b]) => compareKeys(a, b)).map(([, item]) => item);

const lowest = (items, valueOf) => items.reduce((low, item) => Math.min(low, valueOf(item)), Infinity);
const highest = (items, valueOf) => -lowest(items, (item) => -valueOf(item));

/**
 * The lower, the better `name` answers `search`. For "exp" the order is exp, expf (whose `family` is exp), expm1 and
 * cexp. A name that does not match gets Infinity.
 */
function matchRank(search, name, family = name) {
  const wanted = search.trim().toLowerCase();
  if (wanted === "") return 0;
  const text = name.toLowerCase();
  // A name may go on with an output or a format, as in "sincos (cos)".
  const isWanted = (words) => words === wanted || words.split(/,? /)[0] === wanted;
  if (isWanted(text)) return 0;
  if (isWanted(family.toLowerCase())) return 1;
  return text.startsWith(wanted) ? 2 : text.includes(wanted) ? 3 : Infinity;
}
