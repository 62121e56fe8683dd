// Files that are chosen or dropped, each as `{file, path}`. A path has the folders, which name the labels.
import { el } from "./dom.js";

export const withPaths = (files) => [...files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));

/** Have a button open the system's chooser, and give what was chosen to `receive`. */
export function choosesFiles(control, receive, attributes = {}) {
  const input = el("input", { type: "file", hidden: "", ...attributes, change: () => {
    const files = withPaths(input.files);
    input.value = "";
    return files.length ? receive(files) : null;
  } });
  control.after(input);
  control.addEventListener("click", () => input.click());
}

export async function droppedFiles(transfer) {
  const entries = [...transfer.items].map((item) => item.webkitGetAsEntry?.()).filter(Boolean);
  return entries.some((entry) => entry.isDirectory) ? filesUnder(entries) : withPaths(transfer.files);
}

async function filesUnder(entries) {
  const found = [];
  for (const entry of entries) {
    if (entry.isFile) found.push([{ file: await new Promise(entry.file.bind(entry)), path: entry.fullPath.slice(1) }]);
    else found.push(await filesUnder(await entriesOf(entry.createReader())));
  }
  return found.flat();
}

/** A reader gives a hundred entries at a time, and then none. */
async function entriesOf(reader) {
  const some = await new Promise(reader.readEntries.bind(reader));
  return some.length ? [...some, ...await entriesOf(reader)] : [];
}
