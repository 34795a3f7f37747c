// A section of results: its search and menus, its grid, and the details of the result that is open.

class ResultTable {
  #table;
  #view;
  #grid;
  #caption = element("div", {className: "caption", role: "status"});
  #pane = box("detail");
  #listing;
  /** The chosen result, and the one whose details are drawn: the same, unless the menus hide it. */
  #chosen;
  #drawn;

  /**
   * The `view` has what differs between the sections:
   *   title, note, legend  Its heading, and what stands above and below the grid.
   *   filters, orders      Its menus, as listing.js describes them. `orders` maps a value to an order.
   *   facts                Functions that each say one thing of a line, such as its mode.
   *   draw(entry, detail)  The details of a result.
   *   sibling              The other table, to which a fruitless search may lead.
   */
  constructor(table, view) {
    this.#table = table;
    this.#view = view;
    const {keys} = table;
    const change = (changes) => this.#change(changes);
    const orders = new Map([["", {words: "worst failure"}], ...view.orders,
                            ["name", {words: "name", keyOf: ([{family, name}]) => [family, name]}]]);
    const orderOf = (column) => [...orders.keys()].find((value) => orders.get(value).column === column);
    this.#grid = new Grid(table, {
      open: (entry, byClick) => this.#open(entry, byClick),
      sortBy: orderOf(0) && ((column) => change({[keys.sort]: orderOf(column)})),
    });
    const menus = view.filters.map((filter) => ({filter, ...menu(filter.key, filter.title, change)}));
    const sortMenu = menu(keys.sort, "sort by", change);
    const listKeys = [keys.find, keys.sort, ...view.filters.map((filter) => filter.key)];
    watch(listKeys, () => {
      const sort = choiceOf(keys.sort, [...orders.keys()]);
      const listing = (this.#listing = new Listing(table, stateOf(keys.find), view.filters, orders.get(sort)));
      sortMenu.offer([...orders.keys()], sort, (value) => orders.get(value).words);
      for (const {filter, offer} of menus) {
        offer([...filter.options.keys()], listing.valueOf(filter), listing.countedWords(filter));
      }
      this.#showLines(orders.get(sort).column);
    });
    watch([...listKeys, ...Object.keys(choiceFor(table, table.worst))], () => this.#showChosen());

    // With "all" and a single value, a menu has nothing to choose between.
    const useful = menus.filter(({filter}) => filter.options.size > 2).map(({node}) => node);
    const search = searchField(keys.find, "Find a function", (changes) => this.#search(changes));
    const node = section(table.id, view.title, view.note, box("controls", search, useful, sortMenu.node),
                         box("results", box("table", this.#caption, this.#grid.node, view.legend), this.#pane));
    node.addEventListener("show", () => this.#grid.reveal()?.scrollIntoView({block: "nearest"}));
    this.#grid.reveal();
  }

  #change(changes) {
    const {id, keys} = this.#table;
    const before = this.#drawn;
    setState(id, changes);
    // A binade is chosen for one result only.
    if (keys.binade && this.#drawn !== before) setState(id, {[keys.binade]: ""});
    // A new order is read from its top. Every other change keeps the open result in sight.
    if (!(keys.sort in changes)) this.#grid.reveal();
  }

  #open(entry, byClick) {
    this.#change(choiceFor(this.#table, entry));
    const [pane, grid] = [this.#pane, this.#grid.node].map((node) => node.getBoundingClientRect());
    // On a narrow screen the details are below the grid.
    if (byClick && pane.top >= grid.bottom) this.#pane.scrollIntoView();
  }

  /** Opens the best match, unless the open result is as good. */
  #search(changes) {
    this.#change(changes);
    const {search, bestListed} = this.#listing;
    if (!search || bestListed.length === 0) return;
    const entry = bestListed.includes(this.#chosen) ? this.#chosen : closestResult(this.#table, bestListed);
    this.#change(choiceFor(this.#table, entry));
  }

  /** What holds for all lines is said once, above them. */
  #showLines(sortedColumn) {
    const {lines} = this.#listing;
    const varying = this.#view.facts.filter((fact) => unique(lines.map(fact)).length > 1);
    const common = this.#view.facts.filter((fact) => !varying.includes(fact));
    const wordsOf = (facts, line) => unbroken(facts.map((fact, i) => fact(line) + (i + 1 < facts.length ? "," : "")));
    const countOf = (field) => unique(lines.flat().map((entry) => entry[field])).length;
    const [functions, libraries] = ["name", "column"].map(countOf);
    refill(this.#caption, this.#searchNotice(), lines.length > 0 && paragraph(
      `${commas(functions)} function${functions === 1 ? "" : "s"}`, libraries > 1 && ` in ${libraries} libraries`,
      common.length > 0 && [": ", wordsOf(common, lines[0])], "."));
    this.#grid.show(lines, (line) => wordsOf(varying, line), sortedColumn);
  }

  /** Says where the result is that the reader looks for, if it is not listed. */
  #searchNotice() {
    const {search, found, lines} = this.#listing;
    const hidden = closestResult(this.#table, this.#listing.hiddenMatches());
    if (hidden) return box("notice", paragraph(`The menus hide ${hidden.name}.`), this.#showButton(hidden));
    if (lines.length > 0) return null;
    if (found.length > 0) return box("notice", paragraph("No result fits all of the menus."));
    const {sibling} = this.#view;
    const isThere = sibling.entries.some((entry) => matchRank(search, entry.name) < Infinity);
    const href = addressOf({section: sibling.id, [sibling.keys.find]: search});
    return box("notice", paragraph(`No function here matches “${search}”. `,
                                   isThere && element("a", {href}, `It is under ${sibling.id}.`)));
  }

  /** A button that sets the menus that hide `entry`, and opens it. */
  #showButton(entry) {
    const settings = this.#listing.obstacles(entry).map((filter) => [filter, filter.valueFor(entry)]);
    const words = settings.map(([filter, value]) => `${filter.title} “${filter.options.get(value)}”`);
    const onclick = () => {
      this.#change({...Object.fromEntries(settings.map(([filter, value]) => [filter.key, value])),
                    ...choiceFor(this.#table, entry)});
      this.#grid.reveal().focus();
    };
    return element("button", {className: "more", onclick}, `Choose ${words.join(" and ")}`);
  }

  #showChosen() {
    const entry = (this.#chosen = chosenResult(this.#table, this.#listing));
    const listed = entry && this.#listing.lists(entry) ? entry : undefined;
    this.#grid.mark(listed);
    if (listed && listed === this.#drawn) return;
    this.#drawn = listed;
    refill(this.#pane, listed ? this.#view.draw(entry, detailOf(entry)) : entry && [
      element("h3", {}, `${entry.name} in ${this.#table.columns[entry.column][0]}`),
      paragraph("It has no result that fits the menus."), this.#showButton(entry)]);
  }
}
