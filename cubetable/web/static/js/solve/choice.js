// Which solution is being followed. It is the best so far, until the user turns the real cube or picks another:
// from then on it must not change by itself, not even on a reload.

import { update } from "../core/state.js";
import { keep, recall } from "../core/storage.js";
import { search } from "./search.js";

/**
 * @typedef {import("./search.js").Answer} Answer
 * @typedef {{rotation: string, before: string, turns: string, after: string, length: number, bottom: string}} Solution
 */

/** @type {{request: string, solution: Solution | null, at: number}} */
let kept = recall("followed", { request: "", solution: null, at: 0 });

/** Give the search's identity. More time, or a list, leaves a solution as good as it was. */
function requestKey() {
  const { timeout, plus, max_solutions, sort, ...rest } = search.request;
  return JSON.stringify(rest);
}

/**
 * Give an answer's own solution, or one of its list.
 * @param {Answer} answer
 * @param {number} [row]
 * @returns {Solution}
 */
export function solutionOf(answer, row = -1) {
  const [before, after] = answer.aufs?.[row] ?? [answer.before ?? "", answer.after ?? ""];
  return {
    rotation: answer.rotations?.[row] ?? answer.rotation ?? "",
    before,
    turns: answer.solutions?.[row] ?? answer.solution ?? "",
    after,
    length: answer.lengths?.[row] ?? answer.length ?? 0,
    bottom: answer.bottom ?? "",
  };
}

/**
 * Write a solution as `cubetable query` does, with what is not counted in parentheses.
 * @param {Solution} solution
 */
export function written({ rotation, before, turns, after }) {
  const opening = `${rotation} ${before}`.trim();
  return [opening && `(${opening})`, turns, after && `(${after})`].filter(Boolean).join(" ");
}

/** Give the solution that was picked or begun, and how many of its moves are made. */
function pinned() {
  return kept.request === requestKey() && kept.solution ? { solution: kept.solution, at: kept.at } : null;
}

/**
 * Give the answer for the bottom that was picked, or else the shortest.
 * @returns {Answer | undefined}
 */
export function shownAnswer() {
  const byLength = Object.values(search.answers).sort((a, b) => (a.length ?? 999) - (b.length ?? 999));
  return search.answers[pinned()?.solution.bottom ?? ""] ?? byLength[0];
}

export function followed() {
  const answer = shownAnswer();
  return pinned() ?? { solution: answer?.solution == null ? null : solutionOf(answer), at: 0 };
}

/**
 * @param {Solution | null} solution With null, the best so far is followed again.
 * @param {number} [at]
 */
export function follow(solution, at = 0) {
  kept = { request: requestKey(), solution, at };
  keep("followed", kept);
  update();
}
