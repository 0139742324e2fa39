// What the page is showing, and the one way to change it.

import { addressOf, placeOf } from "./address.js";
import { model } from "./model.js";

/**
 * @typedef {import("./address.js").Cube} Cube
 * @typedef {{code: string, message: string, suspects?: number[], repairs?: string[][]}} Problem
 * @typedef {object} Check What the server makes of a cube.
 * @property {Cube} of
 * @property {string[]} stickers With the forced ones filled in.
 * @property {unknown} [cube] What to solve, if it is whole and legal.
 * @property {Problem} [problem]
 */

export const state = {
  ...placeOf(location.hash),
  /** @type {Check | null} */
  check: null,
  // Why the server could not be used.
  trouble: "",
};

/** @type {(() => void)[]} */
const listeners = [];

/**
 * @param {() => void} listener
 * @param {boolean} [isFirst] For one that settles what the others draw.
 */
export function onChange(listener, isFirst = false) {
  listeners[isFirst ? "unshift" : "push"](listener);
}

/** @param {Partial<typeof state>} [changes] */
export function update(changes = {}) {
  Object.assign(state, changes);
  for (const listener of listeners) listener();
}

/**
 * Go to the other screen. The browser's Back button returns.
 * @param {string} view
 */
export function go(view) {
  if (view !== state.view) history.pushState(null, "", addressOf({ ...state, view }));
  update({ view });
}

export function puzzle() {
  return model.puzzles[state.cube.puzzle];
}

/** Give the check of the cube on screen, unless it is yet to come. */
export function currentCheck() {
  return state.check?.of === state.cube ? state.check : null;
}

/** Give the stickers to draw. While a check is on its way, those that the last one filled in stay, or they would blink. */
export function shownStickers() {
  const { cube, check } = state;
  const last = check?.of.puzzle === cube.puzzle ? check : null;
  return cube.stickers.map((colour, at) => colour || (last && !last.of.stickers[at] ? last.stickers[at] : ""));
}
