// The corrections that can be made to a sheet. Each keeps its graph whole.

const SURE = { confidence: 1, unsure: false };

export const nameOf = (symbol) => symbol.caption || `${symbol.label || "no label"} ${symbol.id}`;

export function addSymbol(sheet, box, label) {
  const id = 1 + Math.max(0, ...sheet.content.symbols.map((each) => Number(each.id) || 0));
  sheet.change(({ symbols }) => symbols.push({ id, label, box, ...SURE }));
  sheet.select({ kind: "symbol", key: id });
}

/** A label that the user gives or confirms is not in doubt. */
export function alterSymbol(sheet, id, fields, gesture = null) {
  sheet.change(({ symbols }) => Object.assign(symbols.find((each) => each.id === id), fields, "label" in fields && SURE), gesture);
}

export function addLink(sheet, source, target) {
  const same = sheet.content.links.findIndex((link) => link.source === source && link.target === target);
  if (same < 0) sheet.change(({ links }) => links.push({ source, target, dashed: false }));
  sheet.select({ kind: "link", key: same < 0 ? sheet.content.links.length - 1 : same });
}

export function alterLink(sheet, place, fields) {
  sheet.change(({ links }) => Object.assign(links[place], fields));
}

/** Give a wire its symbols; a place past the last makes a new wire. One that joins fewer than two goes. */
export function setWire(sheet, place, symbols, absorbed = null) {
  const wire = { symbols: [...new Set(symbols)] };
  sheet.selection = null;
  sheet.change((content) => {
    content.wires[place] = wire;
    content.wires = content.wires.filter((each, at) => at !== absorbed && (each !== wire || wire.symbols.length > 1));
  });
  const key = sheet.content.wires.indexOf(wire);
  sheet.select(key < 0 ? null : { kind: "wire", key });
}

export function removeSelected(sheet) {
  const { kind, key } = sheet.selection;
  sheet.selection = null;
  sheet.change((content) => {
    if (kind !== "symbol") return content[`${kind}s`].splice(key, 1);
    content.symbols = content.symbols.filter(({ id }) => id !== key);
    content.links = content.links.filter(({ source, target }) => source !== key && target !== key);
    for (const wire of content.wires) wire.symbols = wire.symbols.filter((id) => id !== key);
    content.wires = content.wires.filter((wire) => wire.symbols.length > 1);
  });
}
