// All that the reader chooses is kept in the address, as "#key=value&...", and drawn from there.

const watchers = [];
let state = new URLSearchParams(location.hash.slice(1));

const stateOf = (key) => state.get(key) ?? "";
const addressOf = (values) => `#${new URLSearchParams(Object.entries(values).filter(([, value]) => value))}`;

/** The value of `key` if it is one of `values`, and else `fallback`. */
const choiceOf = (key, values, fallback = values[0]) => (values.includes(state.get(key)) ? state.get(key) : fallback);

/** Calls `draw` now, and whenever one of `keys` has changed. */
function watch(keys, draw) {
  let last;
  const check = () => {
    const now = JSON.stringify(keys.map(stateOf));
    if (now !== last) draw();
    last = now;
  };
  watchers.push(check);
  check();
}

function setState(changes) {
  const address = addressOf({...Object.fromEntries(state), ...changes});
  state = new URLSearchParams(address.slice(1));
  for (const check of watchers) check();
  history.replaceState(null, "", address);
}

function showSection() {
  const target = [...document.querySelectorAll("section")].find((one) => one.id === stateOf("section"));
  target?.scrollIntoView();
  target?.focus({preventScroll: true});
}

addEventListener("hashchange", () => {
  state = new URLSearchParams(location.hash.slice(1));
  for (const check of watchers) check();
  showSection();
});

/** A menu that sets `key`. Its `offer` gives it values, and `textOf` their words. */
function menu(key, title) {
  const select = element("select", {name: key, onchange: () => setState({[key]: select.value})});
  const offer = (values, chosen, textOf = (value) => value) =>
    select.replaceChildren(...values.map((value) => new Option(textOf(value), value, false, value === chosen)));
  return {node: element("label", {}, element("span", {}, title), select), offer};
}

function searchField(key, placeholder) {
  const field = element("input", {type: "search", name: key, placeholder, ariaLabel: placeholder});
  field.oninput = () => setState({[key]: field.value});
  watch([key], () => (field.value = stateOf(key)));
  return field;
}
