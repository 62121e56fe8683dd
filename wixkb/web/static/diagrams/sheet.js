// The page that is being worked on: its picture, what is on it, and what is selected.
import { History } from "../history.js";

const BLANK_FRAME = [0, 0, 1400, 1000], PEN_WIDTH = 4;

/** It sends "change". A selection is `{kind, key}`: a "symbol" by its id, or a "link" or "wire" by its place. */
export class Sheet extends EventTarget {
  #history = new History({ symbols: [], links: [], wires: [], strokes: [] });
  #safe = this.#history.value;
  selection = null;
  /** The ids of the symbols that an answer or a difference is about. */
  lit = new Set();

  constructor({ name, file = null, image = null, frame = BLANK_FRAME, isBlank = false }) {
    super();
    Object.assign(this, { name, file, image, frame, isBlank });
  }

  /** `{symbols, links, wires, strokes}`. A link may have the `path` of its ink, and a wire has `symbols` and `paths`. */
  get content() {
    return this.#history.value;
  }

  get history() {
    return this.#history;
  }

  /** Whether there are corrections that have not been taught, kept or downloaded. */
  get isUnsaved() {
    return this.content !== this.#safe;
  }

  markSafe(content) {
    this.#safe = content;
  }

  symbol(id) {
    return this.content.symbols.find((each) => each.id === id);
  }

  /** `edit` alters a copy of the content. */
  change(edit, gesture = null) {
    const content = structuredClone(this.content);
    edit(content);
    this.#history.push(content, gesture);
    this.#tell(gesture);
  }

  step(direction) {
    this.#history[direction]();
    this.select(null);
  }

  select(selection) {
    this.selection = selection;
    this.#tell();
  }

  light(ids) {
    this.lit = new Set(ids.map(String));
    this.#tell("light");
  }

  /** Take a reading, as the API gives it. */
  adopt({ symbols, links = [], wires = [], link_paths: linkPaths = [], wire_paths: wirePaths = [] }) {
    this.selection = null;
    this.change((content) => Object.assign(content, {
      symbols,
      links: links.map((link, place) => ({ ...link, path: linkPaths[place] })),
      wires: wires.map((joined, place) => ({ symbols: joined, paths: wirePaths[place] })),
    }));
    if (!this.isBlank) this.markSafe(this.content);
  }

  /** Return the diagram, as the API takes it. */
  diagram() {
    const { symbols, links, wires } = this.content;
    return {
      input: this.name,
      size: this.frame.slice(2).map(Math.round),
      symbols,
      links: links.map(({ path: _, ...link }) => link),
      wires: wires.map((wire) => wire.symbols),
      link_paths: links.map(({ path }) => path),
      wire_paths: wires.map(({ paths }) => paths),
    };
  }

  /** Return the picture as a file. What was drawn by hand is painted on white. */
  async picture() {
    if (!this.isBlank) return this.file;
    const canvas = new OffscreenCanvas(...this.frame.slice(2)), pen = canvas.getContext("2d");
    Object.assign(pen, { fillStyle: "white", lineWidth: PEN_WIDTH, lineCap: "round", lineJoin: "round" });
    pen.fillRect(...this.frame);
    for (const points of this.content.strokes) pen.stroke(new Path2D(`M${[points[0], ...points].join("L")}`));
    return new File([await canvas.convertToBlob()], this.name);
  }

  #tell(gesture = null) {
    this.dispatchEvent(new CustomEvent("change", { detail: gesture }));
  }
}
