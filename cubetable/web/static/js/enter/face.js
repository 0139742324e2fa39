// The side that faces the user: its stickers are tapped, or typed in reading order.

import { isCentre } from "../core/address.js";
import { colourOf, swatch } from "../core/colours.js";
import { button, byId, enable, isForField, make, onClick, say, show, whenChanged } from "../core/dom.js";
import { editStickers } from "../core/edits.js";
import { faceOf, model } from "../core/model.js";
import { currentCheck, go, onChange, puzzle, shownStickers, state } from "../core/state.js";
import { dot, plus } from "../draw/cube3d.js";
import { asFace, neighbour, placeName } from "../draw/flat.js";
import { cursor, cursorAt, marks, moveCursor, moveCursorTo, SIDES } from "./cursor.js";
import { paletteColours } from "./palette.js";

const grid = make("div");
const rims = ["top", "right", "bottom", "left"].map((side) => swatch("", `rim ${side}`));
byId("face").append(grid, ...rims);
/** @type {HTMLElement[]} */
let cells = [];
let centreWasTapped = false;

/**
 * Centres say how to hold the cube, so they change only where the cube is wrong.
 * @param {number} at
 */
function isFixed(at) {
  return isCentre(state.cube.puzzle, at) && (state.cube.stickers.includes("") || !state.check?.problem);
}

/**
 * @param {number} at
 * @param {string} colour
 */
function paint(at, colour) {
  if (isFixed(at) || (!colour && isCentre(state.cube.puzzle, at))) return;
  editStickers(state.cube.stickers.with(at, colour));
}

/** @param {number} cell */
function tap(cell) {
  moveCursor({ cell });
  centreWasTapped = isFixed(cursorAt()) && cursor.brush !== state.cube.stickers[cursorAt()];
  paint(cursorAt(), cursor.brush);
  moveCursor({});
}

/** @param {number} step */
function advance(step) {
  const area = cells.length;
  const place = Math.max(0, Math.min(6 * area - 1, cursor.side * area + (cursor.cell % area) + step));
  moveCursor({ side: Math.floor(place / area), cell: place % area });
}

/** @param {string} colour */
function type(colour) {
  // Some type the centre with the rest, and some leave it out.
  if (isFixed(cursorAt()) && colour !== state.cube.stickers[cursorAt()]) advance(1);
  paint(cursorAt(), colour);
  cursor.brush = colour;
  advance(1);
}

document.addEventListener("keydown", (event) => {
  if (state.view !== "enter" || isForField(event) || event.ctrlKey || event.metaKey || event.altKey) return;
  const [key, colours] = [event.key, paletteColours()];
  const colour = colourOf(key.toLowerCase()) || (state.cube.puzzle === "binary2x2" ? colours[parseInt(key, 2)] : "");
  const isInGrid = grid.contains(document.activeElement);
  if (colours.includes(colour)) type(colour);
  else if (key === "Enter" && isInGrid && currentCheck()?.cube != null) go("solve");
  else if (key === "Backspace" || key === "Delete") {
    // The cursor cannot pass the last sticker, so there it stands on what was just typed.
    const isPastEnd = cursor.side === 5 && cursor.cell === cells.length - 1 && state.cube.stickers[cursorAt()];
    if (key === "Backspace" && !isPastEnd) advance(-1);
    paint(cursorAt(), "");
  } else if (key.startsWith("Arrow") && isInGrid) {
    moveCursor({ cell: neighbour(cells, cursor.cell % cells.length, key) });
  } else return;
  event.preventDefault();
  if (state.view === "enter") cells[cursor.cell % cells.length].focus({ preventScroll: true });
});

onClick("previous-side", () => moveCursor({ side: cursor.side - 1, cell: 0 }));
onClick("next-side", () => {
  const missing = shownStickers().indexOf("");
  if (cursor.side < 5) moveCursor({ side: cursor.side + 1, cell: 0 });
  else if (missing >= 0) moveCursorTo(missing);
});
onClick("see-problem", () => {
  const [suspect] = state.check?.problem?.suspects ?? [];
  if (suspect !== undefined) moveCursorTo(suspect);
  byId("problem-title").focus();
});
onClick("solve-now", () => go("solve"));

const build = whenChanged((/** @type {number} */ area) => {
  cells = Array.from({ length: area }, (_, cell) => button("sticker", () => tap(cell)));
  asFace(grid, 0, cells);
});

/**
 * Show the colours of the four centres around a face, so that it is held the right way up.
 * @param {string[]} stickers
 * @param {number} face
 */
function drawRims(stickers, face) {
  const ours = faceOf(puzzle().stickers, face);
  rims.forEach((rim, index) => {
    rim.hidden = state.cube.puzzle !== "3x3";
    if (rim.hidden) return;
    const outwards = plus(ours[[1, 5, 7, 3][index]].point, -1, ours[4].point);
    const next = model.faces.findIndex((_, other) => dot(faceOf(puzzle().stickers, other)[4].normal, outwards) > 0);
    rim.dataset.colour = faceOf(stickers, next)[4];
  });
}

onChange(() => {
  if (state.view !== "enter") return;
  const [stickers, markOf, face, size] = [shownStickers(), marks(), SIDES[cursor.side], puzzle().size];
  build(size * size);
  cells.forEach((cell, index) => {
    const at = face * cells.length + index;
    Object.assign(cell.dataset, { colour: stickers[at], mark: markOf(at) });
    cell.tabIndex = at === cursorAt() ? 0 : -1;
    cell.ariaLabel = `${placeName(at, size)}: ${stickers[at] || "empty"} ${markOf(at)}`.trim();
  });
  drawRims(stickers, face);

  const isReady = state.check?.cube != null && !state.trouble;
  const isDone = !faceOf(stickers, face).includes("");
  let note = stickers.some((_, at) => markOf(at) === "filled") ? "Dashed squares were filled in for you." : "";
  if (isReady) note = note ? "Ready! Check the dashed squares." : "Your cube is ready.";
  const isWrong = !!state.check?.problem;
  if (isWrong) note = "Something does not fit.";
  byId("paint-note").classList.toggle("wrong", isWrong);
  show("see-problem", isWrong);
  if (centreWasTapped) note = "A centre never moves. If yours differ, press Colours.";
  centreWasTapped &&= isFixed(cursorAt());
  say("paint-note", note);
  enable("previous-side", cursor.side > 0);
  enable("next-side", cursor.side < 5 || stickers.includes(""));
  say("next-side", cursor.side < 5 || !stickers.includes("") ? "Next side" : "Fill the rest");
  byId("next-side").classList.toggle("primary", isDone && !isReady && !isWrong);
  show("solve-now", isReady);
});
