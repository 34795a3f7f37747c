// The parts that every section is made of. Text enters the page only as text nodes.

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

const box = (className, ...children) => element("div", {className}, children);
const paragraph = (...children) => element("p", {}, children);
const faint = (...children) => element("p", {className: "faint"}, children);
/** Parts with spaces between them. A line breaks within a part only if that is too long, and so not in "0x1p-7". */
const unbroken = (parts) => parts.map((part, i) => [i > 0 && " ", element("span", {className: "unbroken"}, part)]);
/** Lets a long name break after a slash or a colon, but not after "./". */
const breakable = (name) => name.split(/(\w[/:])/).map((part, i) => [part, i % 2 === 1 && element("wbr")]);
const code = (text) => element("code", {}, unbroken(text.split(" ")));
const numbers = new Intl.NumberFormat("en-US");
const commas = (count) => numbers.format(count);
const unique = (values) => [...new Set(values)];

/** Replaces the children of `parent`, and frees the charts among them. */
function refill(parent, ...children) {
  for (const canvas of parent.querySelectorAll("canvas")) Chart.getChart(canvas)?.destroy();
  parent.replaceChildren(...children.flat(Infinity).filter(Boolean));
}

function section(id, title, ...children) {
  const link = element("a", {href: `#section=${id}`}, title);
  link.onclick = (event) => {
    event.preventDefault();
    setState(id, {});
    showSection();
  };
  document.querySelector("nav").append(link);
  const node = element("section", {id, tabIndex: -1}, element("h2", {}, title), children);
  document.querySelector("main").append(node);
  return node;
}

/**
 * Appends the first `count` items to `parent`. Returns the `button` that adds more, and `reach`, which adds portions
 * until the item with that index is there.
 */
function inPortions(parent, items, count, draw) {
  let shown = 0;
  const button = element("button", {className: "more"});
  const addPortion = () => {
    const added = items.slice(shown, shown === 0 ? count : 5 * shown).map(draw);
    for (const node of added) parent.append(node);
    shown += added.length;
    button.textContent = `Show more (${commas(items.length - shown)} left)`;
    button.hidden = shown === items.length;
    return added;
  };
  // The button moves away or vanishes, so the focus goes on to the first new item.
  button.onclick = () => {
    const [first] = addPortion();
    (first.querySelector("a, button") ?? Object.assign(first, {tabIndex: -1})).focus();
  };
  const reach = (index) => {
    while (shown <= index) addPortion();
  };
  addPortion();
  return {button, reach};
}

/** A table with a line for each item, whose cells `cellsOf` gives. */
function list(titles, items, cellsOf = (item) => item) {
  const head = element("thead", {}, element("tr", {}, titles.map((title) => element("th", {scope: "col"}, title))));
  const cell = (content, i) => {
    const node = element("td", {}, content);
    node.dataset.title = titles[i];
    return node;
  };
  const body = element("tbody");
  const {button} = inPortions(body, items, 100, (item) => element("tr", {}, cellsOf(item).map(cell)));
  return box("scroll", element("table", {className: "list"}, head, body), button);
}

/** A `list` with long texts. Where its columns would not fit, each line becomes a paragraph of titled cells. */
const wideList = (...parts) => box("wide", list(...parts));

/** Its content is made when it is first opened. */
function fold(summary, draw) {
  const details = element("details", {}, element("summary", {}, summary));
  details.addEventListener("toggle", () => details.append(draw()), {once: true});
  return details;
}

function command(text) {
  if (!text) return "";
  const words = code(text);
  const copy = element("button", {className: "copy"}, "Copy");
  copy.onclick = () => {
    // The selection is left for the reader to copy, where the browser keeps the clipboard shut.
    getSelection().selectAllChildren(words);
    navigator.clipboard?.writeText(text).then(() => (copy.textContent = "Copied"), () => {});
  };
  return box("command", words, copy);
}

function remark({weight, text, call, again}) {
  return box(`remark ${weight}`, paragraph(text, call && [". Example: ", code(call)]), command(again));
}
