// Changing the cube. Every change can be undone, and is checked by the server.

import { blankCube } from "./address.js";
import { call, messageOf } from "./api.js";
import { usualScheme } from "./colours.js";
import { state, update } from "./state.js";
import { keep, recall } from "./storage.js";

/** @typedef {import("./address.js").Cube} Cube */

const MOST_UNDONE = 200;

/** @type {{past: Cube[], future: Cube[], drafts: Record<string, Cube>}} */
export const edits = recall("edits", { past: [], future: [], drafts: {} });

// Checks go one at a time, so that quick typing skips those that are already out of date.
let checks = Promise.resolve();

/** @param {Cube} cube */
async function check(cube) {
  if (state.cube !== cube) return;
  try {
    const found = await call("page/check", { puzzle: cube.puzzle, stickers: cube.stickers, scheme: cube.scheme });
    if (state.cube === cube) update({ check: { ...found, of: cube }, trouble: "" });
  } catch (error) {
    update({ trouble: messageOf(error) });
  }
}

/**
 * Show a cube, and then what the server makes of it.
 * @param {Cube} cube
 */
export function setCube(cube) {
  edits.drafts[cube.puzzle] = cube;
  keep("edits", edits);
  update({ cube });
  checks = checks.then(() => check(cube)).catch(reportError);
  return checks;
}

/** @param {Cube} cube */
export function edit(cube) {
  if (JSON.stringify(cube) !== JSON.stringify(state.cube)) {
    edits.past = [...edits.past, state.cube].slice(-MOST_UNDONE);
    edits.future = [];
  }
  return setCube(cube);
}

/** @param {string[]} stickers */
export function editStickers(stickers) {
  return edit({ ...state.cube, stickers, text: "", format: "" });
}

/**
 * @param {Cube[]} from
 * @param {Cube[]} to
 */
function travel(from, to) {
  const cube = from.pop();
  if (!cube) return;
  to.push(state.cube);
  setCube(cube);
}

export const undo = () => travel(edits.past, edits.future);
export const redo = () => travel(edits.future, edits.past);

/**
 * Give what was last entered for a puzzle, or else a blank one, in the colours on screen if it has as many.
 * @param {string} puzzle
 */
export function draftOf(puzzle) {
  const [ours, usual] = [state.cube.scheme, usualScheme(puzzle)];
  return edits.drafts[puzzle] ?? blankCube(puzzle, ours.length === usual.length ? ours : usual);
}

/**
 * Have the server read a text. An illegal cube has its stickers too, so that they can be mended.
 * @param {string} text
 * @param {string} format
 * @returns {Promise<{cube?: Cube, isLegal?: boolean, notes: string[]}>}
 */
export async function readText(text, format) {
  const asked = { text, puzzle: state.cube.puzzle, scheme: state.cube.scheme, format: format || null };
  const { puzzle, stickers, scheme, is_kept, notes } = await call("page/read", asked);
  if (!stickers) return { notes };
  const source = is_kept ? { text, format } : { text: "", format: "" };
  return { cube: { puzzle, stickers, scheme: scheme ?? draftOf(puzzle).scheme, ...source }, isLegal: !!scheme, notes };
}
