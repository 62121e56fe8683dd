// A text area with line numbers, and a mark where an error is. Both are on a copy of the text that lies beneath it.
import { el, fill, remembered } from "./dom.js";

export class Editor {
  #field;
  #copy = el("div", { class: "copy", "aria-hidden": "true" });

  constructor(field) {
    this.#field = remembered(field);
    const frame = el("div", { class: "editor" }, this.#copy);
    field.replaceWith(frame);
    frame.append(field);
    field.addEventListener("input", () => this.mark(""));
    field.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) field.form.requestSubmit();
    });
    this.mark("");
  }

  get text() {
    return this.#field.value;
  }

  set text(text) {
    this.#field.value = text;
    this.#field.dispatchEvent(new Event("input"));
  }

  /** Mark the line, and the word at the column, that a message names. */
  mark(message) {
    const [, line, column] = message.match(/\bline (\d+)(?:, column (\d+))?/)?.map(Number) ?? [];
    const lines = this.text.split("\n");
    fill(this.#copy, lines.map((text, place) => {
      if (place + 1 !== Math.min(line, lines.length)) return el("div", {}, text);
      const start = [...text].slice(0, (column || 1) - 1).join("");
      const [word] = text.slice(start.length).match(column ? /^([\w:?$-]+|.?)/u : /.*/u);
      return el("div", { class: "wrong" }, start, el("mark", {}, word), text.slice(start.length + word.length));
    }));
  }
}
