// The graph of words and scenes, in three columns: the words given, the scenes, and the words that they expect.
import { counted, svg } from "./dom.js";

const ROW = 24, TOP = 30, LETTER = 7.6;

export function sceneGraph({ scenes: ranked, words, links }, width) {
  const isGiven = (link) => words.includes(link.word);
  const linked = new Set(links.map((link) => link.scene));
  const scenes = [...new Set([...ranked.map(({ scene }) => scene).filter((scene) => linked.has(scene)), ...linked])];
  const inOrder = [...new Set(scenes.flatMap((scene) => links.filter((link) => link.scene === scene).map((link) => link.word)))];
  const given = inOrder.filter((word) => isGiven({ word })), expected = inOrder.filter((word) => !isGiven({ word }));
  const best = ranked[0]?.scene;

  const height = ROW * Math.max(given.length, expected.length, 1.6 * scenes.length);
  const y = (column, name) => TOP + height * (column.indexOf(name) + 0.5) / column.length;
  const side = Math.min(130, 0.24 * width), half = Math.min(65, 0.15 * width), middle = width / 2;

  function label(name, x, level, room, attributes) {
    const letters = [...name], most = Math.floor(room / LETTER);
    const shown = letters.length > most ? `${letters.slice(0, most - 1).join("")}…` : name;
    return svg("text", { x, y: level, ...attributes }, shown, svg("title", {}, name));
  }

  function line(link) {
    const [column, from, to] = isGiven(link) ? [given, side, middle - half] : [expected, width - side, middle + half];
    const start = y(column, link.word), end = y(scenes, link.scene), bend = (from + to) / 2;
    return svg("path", {
      class: isGiven(link) ? "given" : "",
      d: `M${from},${start} C${bend},${start} ${bend},${end} ${to},${end}`,
      "stroke-width": 0.75 + (isGiven(link) ? 4 : 1.5) * link.weight,
    }, svg("title", {}, `${link.word} in ${link.scene}: seen ${counted(link.times_seen, "time")}`));
  }

  return svg("svg", { viewBox: `0 0 ${width} ${TOP + height}`, role: "img", "aria-label": "Graph of words and scenes" },
    [["Given", side - 6, "end"], ["Scenes", middle, "middle"], ["Expected", width - side + 6, "start"]].map(
      ([title, x, anchor]) => svg("text", { x, y: 8, "text-anchor": anchor, class: "column" }, title)),
    links.map(line),
    given.map((word) => label(word, side - 6, y(given, word), side, { class: "given", "text-anchor": "end" })),
    expected.map((word) => label(word, width - side + 6, y(expected, word), side, {})),
    scenes.map((scene) => svg("g", { class: scene === best ? "best" : "" },
      svg("rect", { x: middle - half, y: y(scenes, scene) - 14, width: 2 * half, height: 28, rx: 14 }),
      label(scene, middle, y(scenes, scene), 2 * half - 8, { class: "scene", "text-anchor": "middle" }))));
}
