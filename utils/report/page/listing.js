// Which results a table lists, and in what order: the work of its search and its menus.
//
// A `filter` describes a menu that leaves results out:
//   key, title            Its name in the address, and on the page.
//   options               A Map from each value to its words. The first value is "", the default.
//   admits(value, entry)  Whether that value lists the entry.
//   valueFor(entry)       A value that does.
//   keepsFunction         Whether the open function stays open, even if the menu leaves it no result.
//
// An `order` is a choice of the sort menu: its `words`, and `keyOf`, which gives a line's sort key.

/** Lists the entries whose `field` has the chosen value. */
function fieldFilter(entries, field, more) {
  const values = unique(entries.map((entry) => entry[field])).filter(Boolean);
  return {key: field, title: field, options: new Map([["", "all"], ...values.map((value) => [value, value])]),
          admits: (value, entry) => !value || entry[field] === value, valueFor: (entry) => entry[field], ...more};
}

/** Lists whole lines, so that libraries can still be compared. `tests` maps a value to its words and its test. */
function findingFilter(key, tests) {
  const all = {failing: ["failures", fails], ...tests};
  return {key, title: "show",
          options: new Map([["", "everything"], ...Object.entries(all).map(([value, [words]]) => [value, words])]),
          admits: (value, entry) => !value || entry.peers.some(all[value][1]), valueFor: () => ""};
}

/** The results of `table` under the present address. */
class Listing {
  #filters;
  #values;
  #ranks = new Map();

  constructor(table, search, filters, order) {
    this.search = search.trim();
    this.#filters = filters;
    this.#values = new Map(filters.map((filter) => [filter, choiceOf(filter.key, [...filter.options.keys()])]));
    // Each function's first line, which keeps its other modes and ranges beside it.
    const places = new Map();
    for (const {name, family, line} of table.entries) {
      if (places.has(name)) continue;
      places.set(name, line);
      this.#ranks.set(name, matchRank(search, name, family));
    }
    /** The results that the search finds, whatever the menus say. */
    this.found = table.entries.filter((entry) => this.rankOf(entry) < Infinity);
    const usualKey = (line) => [this.rankOf(line[0]), ...worstFirst(line), places.get(line[0].name)];
    this.lines = sortedBy(linesOf(this.found.filter((entry) => this.lists(entry))), order.keyOf ?? usualKey);
    /** The listed results that answer the search best, from the top line down. */
    this.bestListed = this.#bestOf(this.lines.flat());
  }

  rankOf(entry) {
    return this.#ranks.get(entry.name);
  }

  valueOf(filter) {
    return this.#values.get(filter);
  }

  /** The filters that leave `entry` out. */
  obstacles(entry) {
    return this.#filters.filter((filter) => !filter.admits(this.valueOf(filter), entry));
  }

  lists(entry) {
    return this.obstacles(entry).length === 0;
  }

  /** The results that answer the search better than any listed one, and that the fewest menus hide. */
  hiddenMatches() {
    const best = this.#bestOf(this.found);
    const fewest = lowest(best, (entry) => this.obstacles(entry).length);
    return this.search && fewest > 0 ? best.filter((entry) => this.obstacles(entry).length === fewest) : [];
  }

  /** Gives the words for each value of `filter`, with what it would list beside the search and the other menus. */
  countedWords(filter) {
    const left = this.found.filter((entry) => this.obstacles(entry).every((other) => other === filter));
    return (value) => {
      const listed = left.filter((entry) => filter.admits(value, entry));
      const failures = listed.filter(fails).length;
      const count = listed.length === 0 ? " (none)" : failures > 0 ? ` (${commas(failures)} ✗)` : "";
      return filter.options.get(value) + count;
    };
  }

  #bestOf(entries) {
    const best = lowest(entries, (entry) => this.rankOf(entry));
    return entries.filter((entry) => this.rankOf(entry) === best);
  }
}
