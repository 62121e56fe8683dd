// The view of a sheet, which zooms and pans, and hands drags to the tool in use.
import { fill, svg } from "../dom.js";
import Panzoom from "../vendor/panzoom.js";
import { overlay } from "./overlay.js";
import { TOOLS } from "./tools.js";

const LEAST_DRAG = 5, MARGIN = 0.03, PAN_STEP = 60;

export class Stage {
  tool = "select";
  #host; #view; #sheet = null; #unit = 1;
  #paper = svg("rect", { class: "paper" });
  #picture = svg("g");
  #graph = svg("g");
  #ghost = svg("g", { class: "ghost" });
  #canvas = svg("svg", {}, this.#paper, this.#picture, this.#graph, this.#ghost);
  /** The first pointer's `{down, drag, hasMoved}`, while it is down. */
  #press = null;

  constructor(host) {
    this.#host = host;
    const layer = fill(host.firstElementChild, this.#canvas);
    this.#view = Panzoom(layer, { noBind: true, canvas: true, cursor: "", minScale: 0.5, maxScale: 24, handleStartEvent() {} });
    const rescale = () => Math.abs(this.#measuredUnit() / this.#unit - 1) > 0.01 && this.render();
    layer.addEventListener("panzoomchange", rescale);
    new ResizeObserver(rescale).observe(host);
    host.addEventListener("wheel", (event) => this.#view.zoomWithWheel(event, { step: 0.5 }), { passive: false });
    host.addEventListener("pointerdown", (event) => this.#down(event));
    host.addEventListener("pointermove", (event) => this.#move(event));
    for (const name of ["pointerup", "pointercancel"]) host.addEventListener(name, (event) => this.#up(event));
  }

  show(sheet) {
    this.#sheet = sheet;
    const [x, y, width, height] = sheet.frame, margin = MARGIN * Math.max(width, height), frame = { x, y, width, height };
    this.#canvas.setAttribute("viewBox", [x - margin, y - margin, width + 2 * margin, height + 2 * margin].join(" "));
    for (const [name, value] of Object.entries(frame)) this.#paper.setAttribute(name, value);
    fill(this.#picture, sheet.image && svg("image", { href: sheet.image, preserveAspectRatio: "none", ...frame }));
    this.fit();
    this.render();
  }

  render() {
    this.#unit = this.#measuredUnit();
    if (!Number.isFinite(this.#unit)) return;
    this.#canvas.style.setProperty("--unit", `${this.#unit}px`);
    fill(this.#graph, overlay(this.#sheet, this.#unit));
  }

  fit() {
    this.#view.reset({ animate: false });
  }

  zoom(factor) {
    this.#view.zoom(this.#view.getScale() * factor);
  }

  pan(across, down, pixels = PAN_STEP) {
    const step = -pixels / this.#view.getScale();
    this.#view.pan(across * step, down * step, { relative: true });
  }

  /** Bring a box to the middle, unless it can be seen already. */
  reveal([x, y, width, height]) {
    const paper = this.#paper.getBoundingClientRect(), host = this.#host.getBoundingClientRect();
    const across = paper.x + (x + width / 2 - this.#sheet.frame[0]) / this.#unit - (host.x + host.width / 2);
    const down = paper.y + (y + height / 2 - this.#sheet.frame[1]) / this.#unit - (host.y + host.height / 2);
    if (Math.abs(across) > 0.48 * host.width || Math.abs(down) > 0.48 * host.height) this.pan(across, down, 1);
  }

  #measuredUnit() {
    return this.#sheet ? this.#sheet.frame[2] / this.#paper.getBoundingClientRect().width : Number.NaN;
  }

  /** Return the nearest place on the paper. */
  #place({ clientX, clientY }) {
    const { x, y, width, height } = this.#paper.getBoundingClientRect(), { frame } = this.#sheet;
    return [(clientX - x) / width, (clientY - y) / height].map((share, axis) => frame[axis] + Math.min(1, Math.max(0, share)) * frame[axis + 2]);
  }

  #under({ clientX, clientY }) {
    const { kind, key } = document.elementFromPoint(clientX, clientY)?.closest("[data-kind]")?.dataset ?? {};
    return kind ? { kind, key: JSON.parse(key) } : null;
  }

  #down(event) {
    if (!this.#sheet || event.button > 1) return;
    this.#host.setPointerCapture(event.pointerId);
    if (this.#press) {  // A second finger turns whatever the first was doing into a pinch.
      if (this.#press.drag) this.#view.handleDown(this.#press.last);
      Object.assign(this.#press, { drag: null, hasMoved: true });
      fill(this.#ghost);
      return this.#view.handleDown(event);
    }
    const { corner } = event.target.dataset;
    const drag = event.button === 0 && TOOLS[this.tool]({
      sheet: this.#sheet, start: this.#place(event), under: this.#under(event), isTouch: event.pointerType === "touch",
      corner: corner && Number(corner), ghost: (shape) => fill(this.#ghost, shape),
    });
    this.#press = { down: event, last: event, drag, hasMoved: Boolean(drag?.isExact) };
    if (!drag) this.#view.handleDown(event);
  }

  #move(event) {
    const press = this.#press;
    if (press?.down.pointerId === event.pointerId) {
      press.last = event;
      press.hasMoved ||= Math.hypot(event.clientX - press.down.clientX, event.clientY - press.down.clientY) > LEAST_DRAG;
    }
    if (!press?.drag) this.#view.handleMove(event);
    else if (press.hasMoved) press.drag.move(this.#place(event));
  }

  #up(event) {
    const press = this.#press;
    this.#view.handleUp(event);
    if (press?.down.pointerId !== event.pointerId) return;
    this.#press = null;
    fill(this.#ghost);
    if (event.type === "pointercancel") return;
    if (!press.hasMoved) this.#sheet.select(press.down.target.dataset.corner ? this.#sheet.selection : this.#under(event));
    else if (press.drag) press.drag.end(this.#place(event), this.#under(event));
  }
}
