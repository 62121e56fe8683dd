// Building the page. Strings always become text nodes, so a label can never become markup.

export const byId = (id) => document.getElementById(id);

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  return fill(node, ...children);
}

/** Replace a node's children. Lists are flattened, and null, undefined and false are left out. */
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(2).filter((child) => ![null, undefined, false].includes(child)));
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
    shown += size;
    list.append(...await render(things.slice(shown - size, shown)));
    more.textContent = `Show more (${(things.length - shown).toLocaleString("en")} left)`;
    more.hidden = shown >= things.length;
  }
  await showMore();
  return el("div", {}, list, more);
}

/** Do some work while a control looks busy. A second press meanwhile asks for the same work, and is ignored. */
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

const MOST_NOTICES = 3, NEWS_MILLISECONDS = 7000;

/** "news" replaces the last news, and fades. A "failure" or "warning" stays until it is dismissed. */
export function toast(message, { actions = {}, kind = "news" } = {}) {
  const notices = [...byId("toast").children];
  for (const [place, old] of notices.entries()) {
    const isReplaced = old.firstChild.textContent === message || (kind === "news" && old.className === kind);
    if (isReplaced || place <= notices.length - MOST_NOTICES) old.remove();
  }
  const offered = Object.entries(kind === "news" ? actions : { Dismiss: () => {} });
  const notice = el("div", { class: kind }, el("span", {}, message), offered.map(([text, act]) => button(text, () => {
    notice.remove();
    return act();
  })));
  byId("toast").append(notice);
  if (kind === "news") setTimeout(() => notice.remove(), NEWS_MILLISECONDS);
}

/** Show a dialog, and say whether the user chose `action` rather than to cancel. With no action, it only shows. */
export function confirmed(title, action, ...content) {
  const isDestructive = /^(Forget|Merge|Discard)/.test(action);
  const cancel = button(action ? "Cancel" : "Close", () => dialog.close(), isDestructive ? { autofocus: "" } : {});
  const dialog = el("dialog", { "aria-label": title }, el("form", { method: "dialog" },
    el("h2", {}, title), content,
    el("div", { class: "row actions" }, action && el("button", { value: "yes", class: isDestructive ? "danger" : "primary" }, action), cancel)));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => {
    dialog.remove();
    resolve(dialog.returnValue === "yes");
  }));
}

export function choice(label, options, chosen, change = () => {}) {
  const select = el("select", { "aria-label": label, change: () => change(select.value) },
    options.map(([value, text]) => el("option", { value }, text)));
  if (chosen !== undefined) select.value = chosen;
  return select;
}

/** Name the first few things, and count the rest. */
export function listed(things, most = 12) {
  const rest = things.length > most ? `, and ${(things.length - most).toLocaleString("en")} more` : "";
  return things.slice(0, most).map((thing) => thing.length > 60 ? `${thing.slice(0, 60)}…` : thing).join(", ") + rest;
}

/** Keep what is typed in a field across a reload. */
export function remembered(field) {
  field.value = sessionStorage.getItem(field.id) ?? field.value;
  field.addEventListener("input", () => sessionStorage.setItem(field.id, field.value));
  return field;
}

export function thumbnail({ picture, source }, alt) {
  return picture ? el("img", { class: "thumbnail", src: picture, alt, title: alt }) : el("span", { class: "thumbnail" }, source);
}

export function download(blob, name) {
  const href = URL.createObjectURL(blob);
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
