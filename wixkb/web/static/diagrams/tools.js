// What a drag does with each tool. A tool is given where it began, and returns `{move, end}`, or null to pan.
import { svg, toast } from "../dom.js";
import { addLink, addSymbol, alterSymbol, setWire } from "./edits.js";
import { corners } from "./overlay.js";

export const HINTS = {
  select: "Click a box, arrow or wire to correct it. Drag the paper to pan; scroll or pinch to zoom.",
  box: "Drag a box around a symbol, then type its label.",
  arrow: "Drag from one symbol to another.",
  wire: "Drag from a symbol to another, or onto a wire to join it.",
  pen: "Draw a diagram. Then press Read, or box its symbols yourself.",
};

function boxBetween([x, y], [otherX, otherY]) {
  return [Math.min(x, otherX), Math.min(y, otherY), Math.abs(x - otherX) || 1, Math.abs(y - otherY) || 1].map((value) => Math.round(value * 10) / 10);
}

function select({ sheet, start, under, corner, isTouch }) {
  const isSelected = under?.kind === "symbol" && under.key === sheet.selection?.key;
  // A finger lands on boxes when it means to pan, so it moves only the selected one.
  if (corner === undefined && (under?.kind !== "symbol" || (isTouch && !isSelected))) return null;
  const { id, box } = sheet.symbol(corner === undefined ? under.key : sheet.selection.key), gesture = Symbol("drag");
  const shifted = (point) => [...[0, 1].map((axis) => Math.round(box[axis] + point[axis] - start[axis])), ...box.slice(2)];
  return {
    move(point) {
      sheet.selection = { kind: "symbol", key: id };
      alterSymbol(sheet, id, { box: corner === undefined ? shifted(point) : boxBetween(corners(box)[(corner + 2) % 4], point) }, gesture);
    },
    end: () => sheet.select(sheet.selection),
  };
}

function box({ sheet, start, corner, ghost, ...rest }) {
  if (corner !== undefined) return select({ sheet, start, corner, ...rest });
  return {
    move: (point) => ghost(svg("polygon", { points: corners(boxBetween(start, point)).join(" ") })),
    end(point) {
      addSymbol(sheet, boxBetween(start, point), "");
      sheet.dispatchEvent(new Event("newbox"));
    },
  };
}

const joining = (join) => ({ sheet, start, under, ghost }) => under?.kind !== "symbol" ? null : {
  move: (point) => ghost(svg("polyline", { points: [start, point].join(" ") })),
  end(_, reached) {
    if (!reached || (reached.kind === "symbol" && reached.key === under.key) || !join(sheet, under.key, reached)) {
      toast("Let go over another symbol.");
    }
  },
};

const arrow = joining((sheet, source, { kind, key }) => {
  if (kind === "symbol") addLink(sheet, source, key);
  return kind === "symbol";
});

const wire = joining((sheet, source, { kind, key }) => {
  const { wires } = sheet.content;
  if (kind === "symbol") setWire(sheet, wires.length, [source, key]);
  if (kind === "wire") setWire(sheet, key, [...wires[key].symbols, source]);
  return kind !== "link";
});

function pen({ sheet, start, ghost }) {
  const points = [start];
  const end = () => sheet.change(({ strokes }) => strokes.push(points.map((point) => point.map(Math.round))));
  return {
    isExact: true,
    move(point) {
      points.push(point);
      ghost(svg("polyline", { class: "ink", points: points.join(" ") }));
    },
    end,
  };
}

export const TOOLS = { select, box, arrow, wire, pen };
