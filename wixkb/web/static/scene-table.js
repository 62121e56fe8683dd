// Importing a table of scenes, with its columns chosen by the user.
import { post } from "./api.js";
import { choice, confirmed, counted, el, table, toast } from "./dom.js";
import { inTurn } from "./jobs.js";

const ROLES = {
  scene: "Scenes", word: "Words", example: "Which sighting", category: "Categories", sense: "Senses", gloss: "Glosses",
};

export async function importTable(file) {
  const { columns, roles, rows } = await post("scenes/preview", { file });
  const spare = columns.filter((_, place) => !roles[place]);
  const fields = Object.entries(ROLES).map(([role, title], place) => {
    const isNeeded = place < 2, options = [...isNeeded ? [] : [["", "(none)"]], ...columns.map((name) => [name, name])];
    return [role, choice(title, options, columns[roles.indexOf(role)] ?? (isNeeded ? spare.shift() : ""))];
  });
  const separator = el("input", { placeholder: "commas or semicolons" });
  const content = el("div", { class: "wide" },
    table(columns, rows.map((row) => row.map((cell) => String(cell ?? "").slice(0, 80)))),
    el("div", { class: "choices" }, fields.map(([role, field]) => el("label", {}, ROLES[role], field)),
      el("label", {}, "Between the words of a cell", separator)));
  while (await confirmed(`Which columns of ${file.name} hold what?`, "Import", content)) {
    // Columns that go by their own names are left to the server, which also takes "word 2", "word 3" and so on.
    const chosen = fields.filter(([role, { value }]) => value && value !== columns[roles.indexOf(role)]);
    const parameters = { file, separator: separator.value, ...Object.fromEntries(chosen.map(([role, { value }]) => [role, value])) };
    try {
      const { sightings } = await inTurn(`Importing ${file.name}`, () => post("scenes/learn-table", parameters));
      return toast(`Imported ${sightings ? counted(sightings, "sighting") : "nothing new"}.`);
    } catch (error) {
      content.querySelector(".problem")?.remove();
      content.append(el("p", { class: "problem" }, error.message));
    }
  }
}
