// A solution as the steps that the player shows, and the cube after each.

import { after, undone } from "../core/model.js";
import { currentCheck, puzzle, shownStickers } from "../core/state.js";
import { search } from "./search.js";

/**
 * @typedef {import("./choice.js").Solution} Solution
 * @typedef {{name: string, move: import("../core/model.js").Move, isFree: boolean}} Step
 */

/**
 * @param {Solution | null} solution
 * @returns {Step[]}
 */
export function stepsOf(solution) {
  if (!solution || !currentCheck()) return [];
  return [solution.rotation, solution.before, solution.turns, solution.after].flatMap((text, part) =>
    text
      .split(" ")
      .filter(Boolean)
      .map((name) => ({ name, move: puzzle().moves[name], isFree: part !== 2 })),
  );
}

/**
 * Give the stickers after the first steps.
 * @param {Step[]} steps
 * @param {number} count
 */
export function stickersAfter(steps, count) {
  return after(
    shownStickers(),
    steps.slice(0, count).map((step) => step.move),
  );
}

/**
 * Give the function that fades the stickers which the goal ignores. It follows them back from where they end.
 * @param {Step[]} steps
 * @param {number} count
 */
export function fading(steps, count) {
  const { step, mask } = search.request;
  const masks = (mask ? [mask.replace(/\s/g, "")] : (puzzle().steps[step]?.masks ?? [])).map(
    (/** @type {string} */ text) => [...text],
  );
  const end = stickersAfter(steps, steps.length);
  // Of a step's masks, the one that was reached has a single colour under each capital.
  const fits = (/** @type {string[]} */ labels) =>
    labels.every((label, at) => !/[A-Z]/.test(label) || end[at] === end[labels.indexOf(label)]);
  const reached = masks.find(fits) ?? masks[0];
  if (!steps.length || reached?.length !== end.length) return () => "";
  const back = steps.slice(count).map((each) => undone(each.move));
  const labels = after(reached, back.reverse());
  return (/** @type {number} */ at) => (".-?".includes(labels[at]) ? "faded" : "");
}
