// Undo and redo, over values that are never altered.

export class History {
  #past = [];
  #future = [];
  #gesture = null;

  constructor(value) {
    this.value = value;
  }

  get canUndo() {
    return this.#past.length > 0;
  }

  get canRedo() {
    return this.#future.length > 0;
  }

  /** Steps in a row with the same `gesture`, such as one drag, are undone together. */
  push(value, gesture = null) {
    if (gesture === null || gesture !== this.#gesture) this.#past.push(this.value);
    [this.value, this.#future, this.#gesture] = [value, [], gesture];
  }

  undo() {
    this.#move(this.#past, this.#future);
  }

  redo() {
    this.#move(this.#future, this.#past);
  }

  #move(from, to) {
    if (!from.length) return;
    to.push(this.value);
    [this.value, this.#gesture] = [from.pop(), null];
  }
}

/** Return "undo" or "redo" if a key asks for it. */
export function historyKey(event) {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  return key === "y" || (key === "z" && event.shiftKey) ? "redo" : key === "z" ? "undo" : null;
}
