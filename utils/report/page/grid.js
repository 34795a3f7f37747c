// A grid of functions by libraries. It is one stop for the Tab key, and the arrow keys move within it.

class Grid {
  node = box("scroll");
  #table;
  #actions;
  #lines = [];
  #portions;
  #buttons = new Map();
  /** The button that Tab leads to. */
  #stop;
  /** The column that moves up and down keep to, across lines that have no result there. */
  #column;

  /** Of the `actions`, `open(entry, byClick)` is told of a chosen cell, and any `sortBy(column)` of a heading. */
  constructor(table, actions) {
    this.#table = table;
    this.#actions = actions;
    this.node.addEventListener("keydown", (event) => this.#move(event));
  }

  /** `noteOf` gives the words under a line's name. `sortedColumn` is the one that the lines are sorted by, if any. */
  show(lines, noteOf, sortedColumn) {
    this.#lines = lines.map((line) => sortedBy(line, (entry) => [entry.column]));
    this.#buttons.clear();
    const columns = unique(lines.flat().map((entry) => entry.column)).sort((a, b) => a - b);
    const body = element("tbody");
    this.#portions = inPortions(body, lines, 100, (line) => element("tr", {},
      element("th", {scope: "row"},
        element("b", {className: line.some(fails) ? "failed" : ""}, line[0].name), element("small", {}, noteOf(line))),
      columns.map((column) => element("td", {}, this.#button(line.find((entry) => entry.column === column))))));
    const head = element("tr", {}, element("th", {scope: "col"}, "Function"),
                         columns.map((column) => this.#heading(column, column === sortedColumn)));
    refill(this.node, lines.length > 0 && element("table", {className: "grid"}, element("thead", {}, head), body),
           this.#portions.button);
    this.node.scrollTop = 0;
  }

  /** Marks `entry` as open. It need not be listed. */
  mark(entry) {
    if (this.#stop) Object.assign(this.#stop, {ariaPressed: "false", tabIndex: -1});
    this.#portions.reach(this.#rowOf(entry));
    this.#stop = this.#buttons.get(entry) ?? this.#buttons.values().next().value;
    if (this.#stop) Object.assign(this.#stop, {ariaPressed: `${this.#buttons.has(entry)}`, tabIndex: 0});
  }

  /** Scrolls the grid, and not the page, until the marked cell is clear of the headings. Returns that cell. */
  reveal() {
    if (!this.#stop) return undefined;
    const [cell, frame, head, name] = [this.#stop, this.node, this.node.querySelector("thead th"),
      this.#stop.closest("tr").firstChild].map((node) => node.getBoundingClientRect());
    const [right, bottom] = [frame.left + this.node.clientWidth, frame.top + this.node.clientHeight];
    if (cell.top < head.bottom || cell.bottom > bottom) {
      this.node.scrollTop += (cell.top + cell.bottom - head.bottom - bottom) / 2;
    }
    if (cell.left < name.right) this.node.scrollLeft -= name.right - cell.left;
    else if (cell.right > right) this.node.scrollLeft += Math.min(cell.right - right, cell.left - name.right);
    return this.#stop;
  }

  #rowOf(entry) {
    return this.#lines.findIndex((line) => line.includes(entry));
  }

  /** Left and right keep to a line. The other keys go to another line, and to its nearest result. */
  #move(event) {
    const {entry} = event.target;
    if (!entry || event.altKey || event.ctrlKey || event.metaKey) return;
    const across = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    const down = {ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, Home: -Infinity, End: Infinity}[event.key];
    if (!across && !down) return;
    event.preventDefault();
    const line = this.#lines[Math.max(0, Math.min(this.#rowOf(entry) + (down ?? 0), this.#lines.length - 1))];
    const column = this.#column ?? entry.column;
    const next = across ? line[line.indexOf(entry) + across] ?? entry
                        : sortedBy(line, (other) => [Math.abs(other.column - column)])[0];
    this.#actions.open(next, false);
    this.mark(next);
    this.reveal().focus();
    // Leaving a cell forgets the column, so it is set last.
    this.#column = across ? next.column : column;
  }

  #heading(column, isSorted) {
    const [library, detail] = this.#table.columns[column];
    const {sortBy} = this.#actions;
    const heading = element("th", {scope: "col", ariaSort: isSorted ? "descending" : null},
                            element("span", {}, breakable(library)), element("small", {title: detail}, detail));
    if (!sortBy) return heading;
    // The sort menu does this for the keyboard.
    return Object.assign(heading, {className: "sorts", title: "Sort by this error", onclick: () => sortBy(column)});
  }

  #button(entry) {
    if (!entry) return null;
    const button = element("button",
      {className: fails(entry) ? "fail" : entry.band, ariaPressed: "false", tabIndex: -1, entry},
      markedText(entry),
      entry.count && element("small", {}, entry.count),
      entry.tags && element("small", {className: "tags", title: entry.tags}, !fails(entry) && "⚠ ", entry.tags));
    button.onclick = () => this.#actions.open(entry, true);
    button.onblur = () => (this.#column = undefined);
    this.#buttons.set(entry, button);
    return button;
  }
}
