// The goal, painted on a solved cube. A tap on a sticker, flat or in 3D, says whether it matters.

import { isCentre } from "../core/address.js";
import { button, byId, onClick, say, whenChanged } from "../core/dom.js";
import { after, faceNumber, faceOf, model } from "../core/model.js";
import { onChange, puzzle, shownStickers, state } from "../core/state.js";
import { Cube3d } from "../draw/cube3d.js";
import { facesOf, neighbour, placeName } from "../draw/flat.js";
import { orbit } from "../draw/orbit.js";
import { setOptions } from "./fields.js";

const cube = new Cube3d(byId("mask-cube"));
orbit(byId("mask-cube"), { onTap: toggle });
/** @type {HTMLElement[]} */
let cells = [];

/** @param {number} at */
function faceAt(at) {
  return Math.floor(at / puzzle().size ** 2);
}

/** Give the label of each sticker in the goal, with a dot where it does not matter. */
function labels() {
  const { mask, step } = state.options;
  const text = mask.replace(/\s/g, "").replace(/[-?]/g, ".") || puzzle().steps[step]?.masks[0];
  return puzzle().stickers.map((_, at) => (text ? text.charAt(at) || "." : model.faces[faceAt(at)].letter));
}

/** @param {number} at */
function toggle(at) {
  const now = labels();
  setMask(now.with(at, now[at] === "." ? model.faces[faceAt(at)].letter : "."));
}

/** @param {string[]} mask */
function setMask(mask) {
  setOptions({ step: "", mask: model.faces.map((_, face) => faceOf(mask, face).join("")).join(" ") });
}

/** Give the colour of each face, with the chosen bottom down. */
function heldScheme() {
  const stickers = shownStickers();
  const scheme = model.faces.map((_, face) => faceOf(stickers, face)[4] ?? state.cube.scheme[face]);
  const solved = stickers.map((_, at) => scheme[faceAt(at)]);
  const holds = ["z2", "z", "z'", "x", "x'"].map((name) => after(solved, [puzzle().moves[name]]));
  const held = holds.find((each) => faceOf(each, faceNumber("D"))[0] === scheme[faceNumber(state.options.bottom)]);
  return model.faces.map((_, face) => faceOf(held ?? solved, face)[0]);
}

const build = whenChanged((/** @type {number} */ count) => {
  cells = Array.from({ length: count }, (_, at) => {
    const cell = button("sticker", () => toggle(at));
    cell.tabIndex = at ? -1 : 0;
    cell.ariaLabel = `${model.faces[faceAt(at)].name} side, ${placeName(at, puzzle().size)}`;
    cell.addEventListener("keydown", (event) => {
      if (!event.key.startsWith("Arrow")) return;
      event.preventDefault();
      const next = cells[neighbour(cells, at, event.key)];
      for (const each of cells) each.tabIndex = each === next ? 0 : -1;
      next.focus();
    });
    return cell;
  });
  byId("mask-net").replaceChildren(...facesOf(cells));
});

onChange(() => {
  if (state.cube.puzzle === "binary2x2") return;
  const [now, scheme] = [labels(), heldScheme()];
  // A label that is no face's letter marks a kind of sticker, of any colour.
  const colours = now.map(
    (label) => scheme[model.faces.findIndex((face) => face.letter === label)] ?? (label === "." ? "" : "purple"),
  );
  build(now.length);
  cells.forEach((cell, at) => {
    cell.dataset.colour = colours[at];
    cell.ariaPressed = String(now[at] !== ".");
  });
  cube.paint(puzzle(), colours);
  const meaning = puzzle().steps[state.options.step]?.meaning;
  say(
    "goal-words",
    meaning ? `${state.options.step}: ${meaning}. ` : "",
    "Tap stickers to paint your own goal. Blank ones do not matter.",
  );
});

onClick("blank-mask", () => {
  setMask(labels().map((_, at) => (isCentre(state.cube.puzzle, at) ? model.faces[faceAt(at)].letter : ".")));
});
