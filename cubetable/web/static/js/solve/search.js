// The search for the cube on screen: starting it, stopping it, and what it has found.

import { messageOf, stream } from "../core/api.js";
import { model } from "../core/model.js";
import { currentCheck, puzzle, state, update } from "../core/state.js";

/**
 * @typedef {object} Answer As `/api/solve` gives it.
 * @property {string | null} solution
 * @property {number | null} length
 * @property {number | null} lower_bound
 * @property {boolean} optimal
 * @property {boolean} solvable
 * @property {string} metric
 * @property {string} [bottom]
 * @property {string} [rotation]
 * @property {string} [before]
 * @property {string} [after]
 * @property {string[]} [solutions]
 * @property {number[]} [lengths]
 * @property {string[]} [rotations]
 * @property {string[][]} [aufs]
 * @property {boolean} [complete]
 * @typedef {object} Search
 * @property {Record<string, any>} request
 * @property {"running" | "done" | "stopped" | "failed"} status
 * @property {Record<string, Answer>} answers By bottom, if all six were asked for.
 * @property {{share: number, length?: number, table?: string} | null} progress Of a length, or of a table's build.
 * @property {string} error
 */

const USUAL_TIMEOUT = 120;
const LONGEST_LIST = 1000;

/** @type {Search} */
export let search = { request: {}, status: "done", answers: {}, progress: null, error: "" };
let controller = new AbortController();

/** Give the body of the request for the cube and the options on screen. */
export function wantedRequest() {
  const { cube, options } = state;
  const hasSteps = Object.keys(puzzle().steps).length > 0;
  const lists = options.list !== "";
  const fields = {
    // A scramble's slices say more than its stickers do, so the text is sent if there is one.
    ...(cube.text ? { cube: cube.text, format: cube.format } : { cube: currentCheck()?.cube }),
    puzzle: cube.puzzle,
    ...(hasSteps && { step: options.step, mask: options.mask, bottom: options.bottom, auf: !!options.auf }),
    moves: options.moves.trim(),
    metric: options.metric,
    ...(lists && { plus: Number(options.list), max_solutions: LONGEST_LIST, sort: options.sort }),
    timeout: Math.min(Number(options.timeout) || USUAL_TIMEOUT, model.max_timeout),
  };
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== ""));
}

export function stopSearch() {
  controller.abort();
  if (search.status === "running") search.status = "stopped";
}

/** Stop, and forget what was found. */
export function dropSearch() {
  stopSearch();
  search = { request: {}, status: "running", answers: {}, progress: null, error: "" };
}

export async function startSearch() {
  dropSearch();
  controller = new AbortController();
  const [ours, { signal }] = [search, controller];
  ours.request = wantedRequest();
  const found = (/** @type {Answer} */ answer) => {
    ours.answers[(ours.request.bottom === "all" && answer.bottom) || ""] = answer;
    update();
  };
  const progress = (/** @type {Search["progress"]} */ latest) => {
    ours.progress = latest;
    update();
  };
  try {
    await stream("solve", ours.request, { best: found, answer: found, progress, build: progress }, signal);
    ours.status = "done";
  } catch (error) {
    if (signal.aborted) return;
    Object.assign(ours, { status: "failed", error: messageOf(error) });
  }
  update();
}
