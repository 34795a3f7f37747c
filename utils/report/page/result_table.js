// A table of results: a grid of functions by libraries, beside the details of the result that is chosen.

const marks = {fail: "✗", undecided: "✗", unfinished: "✗", pass: "✓", measured: ""};
const fails = (entry) => marks[entry.standing] === "✗";
const markedText = (entry) => `${marks[entry.standing]} ${entry.text}`.trim();
const urgency = (entry) => (fails(entry) ? 2 : entry.tags ? 1 : 0);
const mostUrgent = (entries) => entries.reduce((best, entry) => (urgency(entry) > urgency(best) ? entry : best));
const columnTitle = (column) => column.filter(Boolean).join(" ");

/** What is said of every result: its code, its verdict, the evidence, and all that was found. */
function verdictView(entry, detail) {
  return [
    element("h3", {}, `${entry.name} in ${detail.library}`),
    faint(detail.origin),
    element("p", {className: `verdict ${fails(entry) ? "fail" : entry.standing}`},
            `${marks[entry.standing]} ${detail.verdict}`),
    paragraph(`Rests on: ${detail.restsOn}.`),
    detail.notChecked && faint(`Not checked: ${detail.notChecked}.`),
    detail.remarks.map(remark),
  ];
}

/** The button that an arrow key leads to, past any empty cells. */
function neighbour(button, key) {
  const step = {ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1]}[key];
  if (!step) return null;
  const {rows} = button.closest("table");
  let [row, column] = [button.closest("tr").rowIndex, button.closest("td").cellIndex];
  for (let cell = button; cell;) {
    cell = rows[(row += step[0])]?.cells[(column += step[1])];
    if (cell?.querySelector("button")) return cell.querySelector("button");
  }
  return null;
}

/** The grid is one stop for the Tab key, and the arrow keys move within it. */
class Grid {
  node = box("scroll");
  #buttons = new Map();
  #chosen;
  #listed;
  #more;

  /** `extras` are columns before the libraries: a title, and the text for a line's entries. */
  constructor(columns, extras, choose) {
    Object.assign(this, {columns, extras, choose});
    this.node.onkeydown = ({target, key}) => {
      const next = target.matches("td button") && neighbour(target, key);
      if (!next) return true;
      next.focus();
      choose(next.entry, false);
      return false;
    };
  }

  /** Lines with a failure come first, and then those with a warning. */
  show(entries) {
    const lines = [];
    for (const entry of entries) (lines[entry.line] ??= []).push(entry);
    const sorted = lines.filter(Boolean).sort((a, b) => urgency(mostUrgent(b)) - urgency(mostUrgent(a)));
    const used = unique(entries.map((entry) => entry.column)).sort((a, b) => a - b);
    const extras = this.extras.filter(([, textOf]) => unique(sorted.map(textOf)).length > 1);
    const common = this.extras.filter((extra) => sorted.length > 0 && !extras.includes(extra));
    const head = (...content) => element("th", {scope: "col"}, content);
    const body = element("tbody");
    this.#buttons.clear();
    this.#listed = new Set(entries);
    this.#more = inPortions(body, sorted, 100, (line) => element("tr", {},
      element("th", {scope: "row", className: line.some(fails) ? "failed" : ""}, line[0].name),
      extras.map(([, textOf]) => element("td", {className: "extra"}, textOf(line))),
      used.map((column) => element("td", {}, this.#button(line.find((entry) => entry.column === column))))));
    const caption = common.map(([title, textOf]) => `${title}: ${textOf(sorted[0])}.`).join(" ");
    const table = element("table", {className: "grid"},
      element("thead", {}, element("tr", {}, head("Function"), extras.map(([title]) => head(title)),
        used.map((i) => head(this.columns[i][0], element("small", {title: this.columns[i][1]}, this.columns[i][1]))))),
      body);
    refill(this.node, caption && box("common", caption), entries.length > 0 ? table : paragraph("No result matches."),
           this.#more);
  }

  mark(entry) {
    while (this.#listed.has(entry) && !this.#buttons.has(entry)) this.#more.onclick();
    if (this.#chosen) Object.assign(this.#chosen, {ariaPressed: "false", tabIndex: -1});
    this.#chosen = this.#buttons.get(entry) ?? this.#buttons.values().next().value;
    if (!this.#chosen) return;
    Object.assign(this.#chosen, {ariaPressed: `${this.#buttons.has(entry)}`, tabIndex: 0});
    queueMicrotask(() => this.#reveal());
  }

  /** Scrolls the grid alone, not the page. */
  #reveal() {
    const [cell, frame] = [this.#chosen, this.node].map((node) => node?.getBoundingClientRect());
    if (!cell) return;
    if (cell.top < frame.top + 50 || cell.bottom > frame.bottom) {
      this.node.scrollTop += cell.top - frame.top - frame.height / 2;
    }
    const names = this.#chosen.closest("tr").firstChild.getBoundingClientRect();
    if (cell.left < names.right || cell.right > frame.right) this.node.scrollLeft += cell.right - frame.right;
  }

  #button(entry) {
    if (!entry) return null;
    const button = element("button",
      {className: fails(entry) ? "fail" : entry.band, ariaPressed: "false", tabIndex: -1, entry},
      markedText(entry),
      entry.count && element("small", {}, entry.count),
      entry.tags && element("small", {className: "tags", title: entry.tags}, `⚠ ${entry.tags}`));
    button.onclick = () => this.choose(entry, true);
    this.#buttons.set(entry, button);
    return button;
  }
}

/**
 * The function and library that the address names. If the reader's search leaves that function out, it is the best
 * match instead. Neither depends on the mode or the range, so a change of those never leads elsewhere.
 */
function chosenCell(table, keys, searched) {
  const pick = (entries, isWanted) => (entries.some(isWanted) ? entries.filter(isWanted) : null);
  const name = stateOf(keys.name) || table.first.name;
  const library = stateOf(keys.library) || table.titles[table.first.column];
  const find = stateOf(keys.find).trim();
  const called = (wanted) => pick(searched, (entry) => entry.name === wanted);
  const named = called(name) ?? called(find) ?? called(searched[0]?.name);
  return named && (pick(named, (entry) => table.titles[entry.column] === library) ?? named)[0];
}

/**
 * `keys` name the table's `name`, `library` and `find` in the address, and any `filters`. Of the view,
 * `isSearched` tells whether a function is wanted, `isListed` whether a result is, and `prefers` breaks a tie.
 */
function tableView(table, keys, view) {
  const {isSearched = () => true, isListed = () => true, prefers = () => true, extras = [], more = () => ({})} = view;
  table.titles = table.columns.map(columnTitle);
  const pane = box("detail");
  const grid = new Grid(table.columns, extras, (entry, byClick) => {
    setState({[keys.name]: entry.name, [keys.library]: table.titles[entry.column], ...more(entry)});
    if (byClick && pane.getBoundingClientRect().top >= grid.node.getBoundingClientRect().bottom) pane.scrollIntoView();
  });
  const filters = [keys.find, ...keys.filters];
  let searched;
  let listed;
  let opened;
  watch(filters, () => {
    searched = table.entries.filter((entry) => contains(entry.name, stateOf(keys.find)) && isSearched(entry));
    listed = searched.filter(isListed);
    grid.show(listed);
  });
  watch([...filters, keys.name, keys.library, ...Object.keys(more(table.first))], () => {
    const cell = chosenCell(table, keys, searched);
    const results = listed.filter((entry) => entry.name === cell.name && entry.column === cell.column);
    const entry = results.find(prefers) ?? results[0];
    grid.mark(entry);
    if (entry && entry === opened) return;
    opened = entry;
    refill(pane, entry ? view.draw(entry, detailOf(entry)) : cell && [
      element("h3", {}, `${cell.name} in ${table.columns[cell.column][0]}`),
      paragraph("It has no result for this range and mode.")]);
  });
  return box("split", box("fit", grid.node, view.legend), pane);
}
