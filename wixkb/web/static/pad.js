// A sheet to draw on with a mouse, pen, finger or the keyboard, which also takes a picture file.
import { button, el, fill, svg } from "./dom.js";
import { choosesFiles } from "./files.js";
import { History, historyKey } from "./history.js";

const WIDTH = 500, HEIGHT = 450;
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const KEYS = "Arrow keys move the pen; Space lowers and lifts it.";

export class Pad {
  #strokes = [];
  #isSized = false;
  #file = null;
  #pointer = null;
  #history;
  #nib = [WIDTH / 2, HEIGHT / 2];
  #held = new Set();
  #ink = svg("g");
  #boxes = svg("g", { class: "boxes" });
  #nibMark = svg("circle", { class: "nib", r: 7, cx: WIDTH / 2, cy: HEIGHT / 2 });
  #hint = el("p", { class: "hint" });
  #sheet; #invitation; #onChange; #tools; #name;

  /** Whether the pen is down. */
  isDrawing = false;
  /** Changes whenever the picture is replaced or cleared, so that a late answer can be told from a current one. */
  edition = 0;

  constructor(host, invitation, onChange) {
    this.#invitation = invitation;
    this.#onChange = onChange;
    this.#sheet = svg("svg", {
      tabindex: 0,
      role: "application",
      "aria-label": `Drawing pad. ${KEYS}`,
      pointerdown: (event) => this.#pointerDown(event),
      pointermove: (event) => this.#pointerMove(event),
      lostpointercapture: () => {
        this.#pointer = null;
        this.#lift();
      },
      keydown: (event) => this.#keyDown(event),
      keyup: (event) => {
        this.#held.delete(event.key);
        this.#showKeys(true);
      },
      blur: () => {
        this.#held.clear();
        this.#showKeys(false);
        if (this.#pointer === null) this.#lift();
      },
    }, this.#ink, this.#boxes, this.#nibMark);
    this.#tools = {
      clear: button("Clear", () => { this.picture = null; }, { class: "quiet", title: "Esc" }),
      undo: button("Undo stroke", () => this.#step("undo"), { class: "quiet repeats", title: "Ctrl+Z" }),
      redo: button("Redo", () => this.#step("redo"), { class: "quiet repeats", title: "Ctrl+Shift+Z" }),
    };
    const opener = button("Open…", () => {}, { class: "quiet", "aria-label": "Open a picture" });
    host.className = "pad";
    fill(host,
      el("div", { class: "sheet" }, this.#sheet, this.#hint, el("p", { class: "hint keys" }, KEYS)),
      el("div", { class: "row" }, Object.values(this.#tools), opener));
    choosesFiles(opener, ([{ file }]) => { this.picture = { file }; });
    this.#name = host.id;
    this.#strokes = JSON.parse(sessionStorage.getItem(this.#name) ?? "[]");
    this.#history = new History(this.picture);
    this.#render();
  }

  /** `{strokes}`, `{file}` or null: what the API takes. */
  get picture() {
    if (this.#file) return { file: this.#file };
    return this.#strokes.length ? { strokes: structuredClone(this.#strokes) } : null;
  }

  /** The picture that it replaces is one undo away. */
  set picture(picture) {
    if (picture || this.picture) this.#history.push(picture);
    this.#restore();
  }

  shortcut(event) {
    const step = historyKey(event);
    if (step) {
      event.preventDefault();
      this.#step(step);
    } else if (event.key === "Escape") this.picture = null;
  }

  #step(direction) {
    this.#lift();
    this.#history[direction]();
    this.#restore();
  }

  #restore() {
    this.#strokes = structuredClone(this.#history.value?.strokes ?? []);
    this.#file = this.#history.value?.file ?? null;
    this.isDrawing = false;
    this.edition += 1;
    this.#render();
    this.#onChange();
  }

  /** Outline and caption some `[box, caption]` pairs, in a picture of this size. */
  mark(captions, size) {
    if (this.#file && size) {
      this.#sheet.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
      this.#isSized = true;
    }
    const { width, height } = this.#sheet.viewBox.baseVal;
    const unit = Math.max(width / WIDTH, height / HEIGHT), margin = 5 * unit;
    fill(this.#boxes, this.#hint.textContent ? [] : captions.map(([[x, y, w, h], caption]) => [
      svg("rect", { x: x - margin, y: y - margin, width: w + 2 * margin, height: h + 2 * margin, rx: margin }),
      svg("text", { x: x - margin, y: Math.max(y - 2 * margin, 16 * unit), "font-size": 16 * unit }, caption),
    ]));
  }

  #render() {
    this.#isSized = false;
    this.#sheet.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
    fill(this.#ink, this.#strokes.map((points) => svg("polyline", { points: [points[0], ...points].join(" ") })));
    fill(this.#boxes);
    fill(this.#hint, this.#file?.name ?? (this.#strokes.length ? "" : this.#invitation));
    this.#tools.clear.disabled = !this.#file && !this.#strokes.length;
    this.#tools.undo.disabled = !this.#history.canUndo;
    this.#tools.redo.disabled = !this.#history.canRedo;
    sessionStorage.setItem(this.#name, JSON.stringify(this.#strokes));
    if (this.#file) this.#preview(this.#file);
  }

  /** Show the file if the browser can. If not, as with a PDF, its name stays. */
  #preview(file) {
    const href = URL.createObjectURL(file), image = new Image();
    image.onerror = () => URL.revokeObjectURL(href);
    image.onload = () => {
      if (file !== this.#file) return URL.revokeObjectURL(href);
      const { naturalWidth: width, naturalHeight: height } = image;
      if (!this.#isSized) this.#sheet.setAttribute("viewBox", `0 0 ${width} ${height}`);
      fill(this.#ink, svg("image", { href, width: "100%", height: "100%", load: () => URL.revokeObjectURL(href) }));
      fill(this.#hint);
    };
    image.src = href;
  }

  #lower(point) {
    this.#strokes.push([point]);
    this.isDrawing = true;
    this.#render();
  }

  #extend(point) {
    const stroke = this.#strokes.at(-1);
    stroke.push(point);
    this.#ink.lastChild.setAttribute("points", stroke.join(" "));
    this.#onChange();
  }

  #lift() {
    if (!this.isDrawing) return;
    this.isDrawing = false;
    this.#history.push(this.picture);
    this.#render();
    this.#onChange();
  }

  #place(event) {
    const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(this.#sheet.getScreenCTM().inverse());
    return [Math.round(x * 10) / 10, Math.round(y * 10) / 10];
  }

  #pointerDown(event) {
    if (event.button !== 0 || this.#pointer !== null) return;
    if (this.#file) this.picture = null;
    this.#pointer = event.pointerId;
    this.#sheet.setPointerCapture(event.pointerId);
    this.#showKeys(false);
    this.#lower(this.#place(event));
  }

  #pointerMove(event) {
    if (event.pointerId !== this.#pointer) return;
    const between = event.getCoalescedEvents?.() ?? [], { left, top, right, bottom } = this.#sheet.getBoundingClientRect();
    for (const each of between.length ? between : [event]) {
      const isOnSheet = each.clientX >= left && each.clientX <= right && each.clientY >= top && each.clientY <= bottom;
      if (!isOnSheet) this.#lift();
      else if (this.isDrawing) this.#extend(this.#place(each));
      else this.#lower(this.#place(each));
    }
  }

  #keyDown(event) {
    if (event.altKey || event.ctrlKey || event.metaKey || !(event.key in ARROWS || event.key === " ")) return;
    event.preventDefault();
    this.#showKeys(true);
    if (this.#file) this.picture = null;
    if (event.key === " ") return event.repeat || (this.isDrawing ? this.#lift() : this.#lower(this.#nib));
    this.#held.add(event.key);
    const step = event.shiftKey ? 3 : 15;
    this.#nib = [WIDTH, HEIGHT].map((side, axis) => {
      const direction = [...this.#held].reduce((sum, key) => sum + ARROWS[key][axis], 0);
      return Math.min(side, Math.max(0, this.#nib[axis] + step * direction));
    });
    this.#nibMark.setAttribute("cx", this.#nib[0]);
    this.#nibMark.setAttribute("cy", this.#nib[1]);
    if (this.isDrawing) this.#extend(this.#nib);
  }

  #showKeys(isWanted) {
    const isUsingKeys = this.#sheet.matches(":focus-visible") || this.#held.size > 0;
    this.#sheet.parentNode.classList.toggle("by-keyboard", isWanted && isUsingKeys);
  }
}
