// Building the page. Strings always become text nodes, so a label can never become markup.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

/** Replace a node's children. Lists are flattened, and null and false are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(2).filter((child) => child !== null && child !== false));
  return node;
}

/** Make an element. An attribute whose value is a function listens for that event. */
export const el = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (text, click, attributes = {}) => el("button", { type: "button", click, ...attributes }, text);

export const muted = (...children) => el("p", { class: "muted" }, ...children);

export const problem = (error) => el("p", { class: "problem" }, error.message);

/** An `<img>` shows SVG without running anything in it. */
export const svgAddress = (text) => `data:image/svg+xml,${encodeURIComponent(text)}`;

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export function percent(share) {
  return share < 0.005 ? "<1%" : share >= 0.995 && share < 1 ? ">99%" : `${Math.round(share * 100)}%`;
}

export function rankedRow(name, share, ...controls) {
  const level = el("span");
  level.style.width = `${share * 100}%`;
  return el("li", {},
    el("span", { class: "name", title: name }, name),
    el("span", { class: "bar" }, level),
    el("span", { class: "share" }, percent(share)),
    controls);
}

export function table(header, rows) {
  return el("div", { class: "scroll", tabindex: 0 }, el("table", {},
    el("thead", {}, el("tr", {}, header.map((name) => el("th", { scope: "col" }, name)))),
    el("tbody", {}, rows.map((row) => el("tr", {}, row.map((cell) => el("td", {}, cell)))))));
}

/** Return a list that shows `size` things at a time. `render` makes the nodes for a batch of them. */
export async function paged(things, size, className, render) {
  const list = el("div", { class: className });
  const more = button("", () => whileBusy(list, showMore), { class: "more" });
  let shown = 0;
  async function showMore() {
    list.append(...await render(things.slice(shown, shown += size)));
    more.textContent = `Show more (${(things.length - shown).toLocaleString("en")} left)`;
    more.hidden = shown >= things.length;
  }
  await showMore();
  return el("div", {}, list, more);
}

/** Do some work while a node looks busy, unless it is busy already. */
export async function whileBusy(node, work) {
  if (node.ariaBusy === "true") return;
  node.ariaBusy = "true";
  try {
    await work();
  } finally {
    node.ariaBusy = null;
  }
}

export function onSubmit(form, work) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    whileBusy(form, work);
  });
}

let toastTimer;

export function toast(message, { undo, failure = false } = {}) {
  const dismiss = () => fill(byId("toast"));
  const action = undo ? button("Undo", () => (dismiss(), undo())) : failure && button("Dismiss", dismiss);
  fill(byId("toast"), el("div", { class: failure ? "failure" : "" }, el("span", {}, message), action));
  clearTimeout(toastTimer);
  if (!failure) toastTimer = setTimeout(dismiss, 6000);
}

/** Show a dialog, and say whether the user chose `action` rather than to cancel. */
export function confirmed(title, action, ...content) {
  const isDestructive = action.startsWith("Forget");
  const cancel = button("Cancel", () => dialog.close(), isDestructive ? { autofocus: "" } : {});
  const dialog = el("dialog", { "aria-label": title }, el("form", { method: "dialog" },
    el("h2", {}, title), content,
    el("div", { class: "row" }, el("button", { value: "yes", class: isDestructive ? "danger" : "primary" }, action), cancel)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes");
  }));
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
