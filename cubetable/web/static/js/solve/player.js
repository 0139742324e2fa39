// Following a solution on the 3D cube. The caption and the arrows tell of the turn that was last animated.

import { named } from "../core/colours.js";
import { byId, enable, isForField, onClick, prefersStillness, say, show, whenChanged } from "../core/dom.js";
import { faceNumber, faceOf, undone } from "../core/model.js";
import { onChange, puzzle, state, update } from "../core/state.js";
import { keep, recall } from "../core/storage.js";
import { Cube3d } from "../draw/cube3d.js";
import { orbit } from "../draw/orbit.js";
import { follow, followed } from "./choice.js";
import { search } from "./search.js";
import { fading, stepsOf, stickersAfter } from "./steps.js";

/** @typedef {import("./steps.js").Step} Step */

// Milliseconds at the usual speed, which leaves a beginner time to make each turn.
const QUARTER_TURN = 700;
const PAUSE = 1300;

const cube = new Cube3d(byId("play-cube"));
const speed = /** @type {HTMLInputElement} */ (byId("speed"));
const lookFromFront = orbit(byId("play-cube"), { onMove: (isAway) => show("reset-view", isAway) });
let isPlaying = false;
let timer = 0;

const pace = () => 2 ** Number(speed.value);

/**
 * Paint the cube as it is after so many steps.
 * @param {number} count
 */
function paint(count) {
  const steps = stepsOf(followed().solution);
  cube.paint(puzzle(), stickersAfter(steps, count), fading(steps, count));
  cube.point(steps[count - 1]?.move);
}

/**
 * Go to a place in the solution, by the animation of one step.
 * @param {number} from
 * @param {number} to
 */
function animate(from, to) {
  const { solution } = followed();
  const step = stepsOf(solution)[Math.min(from, to)];
  if (!step) return pause();
  clearTimeout(timer);
  follow(solution, to);
  const move = to > from ? step.move : undone(step.move);
  paint(from);
  cube.point(move);
  const duration = prefersStillness() ? 0 : (QUARTER_TURN * Math.sqrt(Math.abs(move.quarters))) / pace();
  cube.turn(move, duration).onfinish = () => {
    paint(to);
    if (to === stepsOf(solution).length) pause();
    if (isPlaying) timer = setTimeout(() => animate(to, to + 1), PAUSE / pace() ** 1.5);
  };
}

function pause() {
  clearTimeout(timer);
  isPlaying = false;
  update();
}

/**
 * Show one step by itself, counted from 1.
 * @param {number} number
 */
export function showStep(number) {
  pause();
  animate(number - 1, number);
}

function back() {
  pause();
  animate(followed().at, followed().at - 1);
}

function playOrPause() {
  if (isPlaying) return pause();
  const { solution, at } = followed();
  const from = at < stepsOf(solution).length ? at : 0;
  isPlaying = true;
  animate(from, from + 1);
}

/**
 * @param {Step[]} steps
 * @param {number} at
 */
function caption(steps, at) {
  const step = steps[at - 1];
  say("caption-move", step?.name ?? "");
  if (step) {
    const goal = search.request.step || search.request.mask ? "done" : "solved";
    say("caption-count", at === steps.length ? `Last turn, and it is ${goal}!` : `Turn ${at} of ${steps.length}`);
    return say("caption-words", `${step.move.words}.`);
  }
  const stickers = stickersAfter(steps, 0);
  say("caption-count", "Hold your cube like this");
  if (state.cube.puzzle !== "3x3") return say("caption-words", "Turn the whole cube until it matches the picture.");
  const [front, top] = ["F", "U"].map((face) => named(faceOf(stickers, faceNumber(face))[4]));
  say("caption-words", "The ", front, " centre faces you, and ", top, " is on top.");
}

// Anything but a step of ours that changes the picture also ends the animation, and with it the playing.
const repaint = whenChanged((/** @type {unknown[]} */ ..._) => {
  clearTimeout(timer);
  isPlaying = false;
  paint(followed().at);
});
const move = whenChanged(paint);

onChange(() => {
  const { solution, at } = followed();
  const steps = stepsOf(solution);
  repaint(state.view, stickersAfter(steps, 0), steps.length && solution, search.request.step, search.request.mask);
  if (state.view !== "solve") return;
  move(at);
  caption(steps, at);
  enable("back", at > 0);
  enable("again", at > 0);
  enable("play", steps.length);
  enable("next", at < steps.length);
  say("play", isPlaying ? "Pause" : "Play");
  say("next", at === 0 ? "Start" : at < steps.length ? "Next" : "Done");
  say("speed-shown", `${Number(pace().toFixed(1))}×`);
});

onClick("back", back);
onClick("again", () => showStep(followed().at));
onClick("play", playOrPause);
onClick("next", () => showStep(followed().at + 1));
onClick("reset-view", lookFromFront);

speed.value = recall("speed", "0", "localStorage");
speed.addEventListener("input", () => {
  keep("speed", speed.value, "localStorage");
  update();
});

document.addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  if (state.view !== "solve" || event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  if (isForField(event) || target.closest("header, details")) return;
  if (event.key === "ArrowRight") showStep(followed().at + 1);
  else if (event.key === "ArrowLeft") back();
  else if (event.key === " " && !target.closest("button")) playOrPause();
  else return;
  event.preventDefault();
});
