// Which result of a table is open. The address names it by function, library, range and mode, under `table.keys`.

/** The part of an address that opens `entry`. */
function choiceFor(table, entry) {
  const {name, library, range, mode} = table.keys;
  return {[name]: entry.name, [library]: table.titles[entry.column],
          ...(range && {[range]: entry.range, [mode]: entry.mode})};
}

/** A whole address that opens `entry`. It sets no menu, but for a named range, which is otherwise not listed. */
const resultAddress = (table, entry) =>
  addressOf({section: table.id, ...choiceFor(table, entry), range: entry.named && entry.range});

/**
 * The result that stands in for whatever the address does not name: the worst. Links from earlier releases name a
 * function or a binade, but may leave out the rest. They meant that of the first failure in the files.
 */
const usualResult = ({keys, earliestFailure, worst}) =>
  (stateOf(keys.name) || (keys.binade && stateOf(keys.binade)) ? earliestFailure : worst);

/** Of the first function in `entries`, the result most like the chosen one: in library, then mode, then range. */
function closestResult(table, entries) {
  const usual = choiceFor(table, usualResult(table));
  const {library, mode, range} = table.keys;
  const differences = (entry) => {
    const own = choiceFor(table, entry);
    return [library, mode, range].map((key) => (own[key] === (stateOf(key) || usual[key]) ? 0 : 1));
  };
  return sortedBy(entries.filter((entry) => entry.name === entries[0].name), differences)[0];
}

/**
 * The result that the address names. If the search or a menu rules its function out, it is that function in another
 * format; failing that, the best match, or the worst result of the top line. The mode and the range never lead to
 * another function or library, so the result may not be listed. It is undefined if there is nothing to open.
 */
function chosenResult(table, listing) {
  const name = stateOf(table.keys.name) || (listing.search ? "" : usualResult(table).name);
  const family = table.entries.find((entry) => entry.name === name)?.family;
  const relatives = listing.found.filter((entry) =>
    entry.family === family && listing.obstacles(entry).every((filter) => filter.keepsFunction));
  const namesakes = relatives.filter((entry) => entry.name === name);
  const worstOfTop = sortedBy(listing.lines[0] ?? [], (entry) => [-urgency(entry), -errorOf(entry)]).slice(0, 1);
  const others = listing.search ? listing.bestListed : worstOfTop;
  const candidates = [namesakes, relatives, others].find((entries) => entries.length > 0) ?? [];
  const closest = closestResult(table, candidates);
  const listed = candidates.filter((entry) =>
    entry.name === closest.name && entry.column === closest.column && listing.lists(entry));
  return closestResult(table, listed) ?? closest;
}
