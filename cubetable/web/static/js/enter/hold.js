// How to hold the cube for each side, in words and as a cube that turns the same way.

import { named } from "../core/colours.js";
import { byId, prefersStillness, say, whenChanged } from "../core/dom.js";
import { faceNumber, faceOf } from "../core/model.js";
import { onChange, puzzle, shownStickers, state } from "../core/state.js";
import { Cube3d } from "../draw/cube3d.js";
import { orbit } from "../draw/orbit.js";
import { cursor, marks, moveCursorTo, SIDES } from "./cursor.js";

// For each of `SIDES`: the cube's tilt and spin, the face that is then on top, and the way there from the side before.
const HOLDS = [
  {
    tilt: 0,
    spin: 0,
    top: "U",
    title: "Hold it like this",
    how: "Any side can be the first. Look straight at it.",
  },
  { tilt: 0, spin: -90, top: "U", title: "Turn it to the left" },
  { tilt: 0, spin: -180, top: "U", title: "Turn it left again" },
  { tilt: 0, spin: -270, top: "U", title: "And left once more" },
  {
    tilt: -90,
    spin: -360,
    top: "B",
    title: "Now the top",
    how: "Go back to the first side. Then tip the top towards you.",
  },
  {
    tilt: 90,
    spin: -360,
    top: "F",
    title: "Last, the bottom",
    how: "Go back to the first side. Then tip the bottom towards you.",
  },
];
const QUARTER_TURN = 550; // milliseconds

const cube = new Cube3d(byId("hold-cube"));
const lookFromFront = orbit(byId("hold-cube"), { onTap: moveCursorTo });
let held = HOLDS[cursor.side];

const turnTo = whenChanged((/** @type {number} */ side) => {
  const wanted = HOLDS[side];
  // A hand tilts the cube only while the first side faces it.
  const way = [held, { ...held, tilt: 0 }, { ...wanted, tilt: 0 }, wanted];
  const transform = [...new Set(way.map(({ tilt, spin }) => `rotateX(${tilt}deg) rotateY(${spin}deg)`))];
  cube.body.style.transform = transform[transform.length - 1];
  if (wanted !== held && !prefersStillness()) {
    const frames = transform.map((each) => ({ transform: each, easing: "ease-in-out" }));
    cube.body.animate(frames, QUARTER_TURN * transform.length);
  }
  held = wanted;
  lookFromFront();
});

onChange(() => {
  if (state.view !== "enter") return;
  const [stickers, hold] = [shownStickers(), HOLDS[cursor.side]];
  cube.paint(puzzle(), stickers, marks());
  turnTo(cursor.side);
  say("hold-count", `Side ${cursor.side + 1} of 6`);
  say("hold-title", hold.title);
  if (state.cube.puzzle === "3x3") {
    const [front, top] = [SIDES[cursor.side], faceNumber(hold.top)].map((face) => named(faceOf(stickers, face)[4]));
    say("hold-words", "The ", front, " centre faces you, and ", top, " is on top.");
  } else {
    say("hold-words", hold.how ?? "Turn the whole cube, so that its right side comes to face you.");
  }
});
