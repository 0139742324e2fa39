// Where the user is in entering a cube: the side, the sticker that typing fills, and the colour that a tap gives.

import { faceNumber } from "../core/model.js";
import { currentCheck, puzzle, shownStickers, state, update } from "../core/state.js";
import { keep, recall } from "../core/storage.js";

/** The faces in the order that they are asked for: once round, then the top and the bottom. */
export const SIDES = [..."FRBLUD"].map(faceNumber);

export const cursor = recall("cursor", { side: 0, cell: 0, brush: "white" });

/** @param {Partial<typeof cursor>} changes */
export function moveCursor(changes) {
  keep("cursor", Object.assign(cursor, changes));
  update();
}

/** @param {number} at */
export function moveCursorTo(at) {
  const area = puzzle().size ** 2;
  moveCursor({ side: SIDES.indexOf(Math.floor(at / area)), cell: at % area });
}

/** Give the number of the sticker at the cursor. */
export function cursorAt() {
  const area = puzzle().size ** 2;
  return SIDES[cursor.side] * area + (cursor.cell % area);
}

/** Give the function that says how to mark each sticker. */
export function marks() {
  const [suspects, shown] = [currentCheck()?.problem?.suspects ?? [], shownStickers()];
  return (/** @type {number} */ at) =>
    suspects.includes(at) ? "suspect" : shown[at] && !state.cube.stickers[at] ? "filled" : "";
}
