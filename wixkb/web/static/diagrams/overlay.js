// Drawing a sheet's graph over its picture. `unit` is the length on the page of one pixel of the screen.
import { svg } from "../dom.js";

const WIRE_COLOURS = 6, LETTER = 12, NARROWEST_NAMED = 16;

const centre = ([x, y, width, height]) => [x + width / 2, y + height / 2];

export const corners = ([x, y, width, height]) => [[x, y], [x + width, y], [x + width, y + height], [x, y + height]];

/** Return where a line from the middle of a box toward a point leaves the box. */
function edge(box, [x, y]) {
  const [midX, midY] = centre(box), reach = Math.max(Math.abs(x - midX) / box[2], Math.abs(y - midY) / box[3], 0.5) * 2;
  return [midX + (x - midX) / reach, midY + (y - midY) / reach];
}

export function overlay(sheet, unit) {
  const { symbols, links, wires, strokes } = sheet.content, { kind, key } = sheet.selection ?? {};
  const group = (ownKind, ownKey, classes, ...children) => svg("g", {
    class: [ownKind, ownKind === kind && ownKey === key && "selected", ...classes].filter(Boolean).join(" "),
    "data-kind": ownKind, "data-key": JSON.stringify(ownKey),
  }, ...children);
  const lines = (paths) => ["reach", "line"].flatMap((name) => paths.map((path) => svg("polyline", { class: name, points: path.join(" ") })));
  const largestFirst = symbols.toSorted((one, other) => other.box[2] * other.box[3] - one.box[2] * one.box[3]);
  return [
    strokes.map((points) => svg("polyline", { class: "ink", points: [points[0], ...points].join(" ") })),
    wires.map((wire, place) => group("wire", place, [`colour-${place % WIRE_COLOURS}`], lines(wire.paths?.length ? wire.paths : spokes(sheet, wire, place, unit)))),
    links.map((link, place) => {
      const path = link.path?.length > 1 ? link.path : straight(sheet, link);
      return group("link", place, [link.dashed && "dashed"], lines([path]), arrowhead(path, unit));
    }),
    largestFirst.map(({ id, box: [x, y, width, height], unsure, label }) =>
      group("symbol", id, [(unsure || label === "") && "unsure", sheet.lit.has(String(id)) && "lit"], svg("rect", { x, y, width, height }))),
    symbols.filter(({ id, box, unsure }) => box[2] > NARROWEST_NAMED * unit || unsure || id === key).map((symbol) => tag(symbol, unit)),
    kind === "symbol" ? corners(sheet.symbol(key).box).map(([cx, cy], corner) =>
      svg("circle", { class: "handle", cx, cy, r: 5 * unit, "data-corner": corner })) : [],
  ];
}

function tag({ box: [x, y], label, caption, unsure }, unit) {
  const isDoubtful = unsure || label === "";
  return svg("text", { x, y: y - 4 * unit, "font-size": LETTER * unit, class: isDoubtful ? "unsure" : "" }, `${caption || label}${isDoubtful ? "?" : ""}`);
}

function straight(sheet, { source, target }) {
  const [from, to] = [source, target].map((id) => sheet.symbol(id).box);
  return [edge(from, centre(to)), edge(to, centre(from))];
}

/** A wire with no ink of its own is a star. Its hub is a little aside, so that two between the same symbols both show. */
function spokes(sheet, wire, place, unit) {
  const boxes = wire.symbols.map((id) => sheet.symbol(id).box), aside = (place % 5 - 2) * 9 * unit;
  const hub = [0, 1].map((axis) => boxes.reduce((sum, box) => sum + centre(box)[axis], 0) / boxes.length + aside);
  return boxes.map((box) => [edge(box, hub), hub]);
}

function arrowhead(path, unit) {
  const [x, y] = path.at(-1), [backX, backY] = path.findLast((each) => Math.hypot(each[0] - x, each[1] - y) > 14 * unit) ?? path[0];
  const barb = (turn) => [Math.cos, Math.sin].map((along, axis) => [x, y][axis] + 11 * unit * along(Math.atan2(backY - y, backX - x) + turn));
  return svg("polygon", { points: [[x, y], barb(0.45), barb(-0.45)].join(" ") });
}
