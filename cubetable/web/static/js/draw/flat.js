// Faces drawn flat, alone or as the unfolded cube.

import { swatch } from "../core/colours.js";
import { make } from "../core/dom.js";
import { model } from "../core/model.js";

/**
 * Lay out the cells of one face. In an element of the class `net`, it goes to its place in the cross.
 * @template {HTMLElement} Holder
 * @param {Holder} holder
 * @param {number} face
 * @param {HTMLElement[]} cells
 */
export function asFace(holder, face, cells) {
  holder.classList.add("face");
  holder.style.setProperty("--face", model.faces[face].letter);
  holder.style.setProperty("--size", String(Math.sqrt(cells.length)));
  holder.replaceChildren(...cells);
  return holder;
}

/**
 * @param {string} colour
 * @param {string} mark
 */
export function marked(colour, mark) {
  const sticker = swatch(colour);
  sticker.dataset.mark = mark;
  return sticker;
}

/**
 * Give a picture of a whole cube.
 * @param {HTMLElement[]} cells
 * @param {number[]} faces Those to draw.
 */
export function facesOf(cells, faces = [...model.faces.keys()]) {
  const area = cells.length / 6;
  return faces.map((face) => asFace(make("span"), face, cells.slice(face * area, (face + 1) * area)));
}

/**
 * Say where a sticker lies on its face.
 * @param {number} at
 * @param {number} size
 */
export function placeName(at, size) {
  const [row, column] = [Math.floor(at / size) % size, at % size].map((index) => (2 * index) / (size - 1));
  const name = `${["top", "middle", "bottom"][row]} ${["left", "middle", "right"][column]}`;
  return name === "middle middle" ? "centre" : name;
}

/**
 * Give the cell that an arrow key leads to, by where the cells are on the screen.
 * @param {HTMLElement[]} cells
 * @param {number} from
 * @param {string} key
 */
export function neighbour(cells, from, key) {
  const [x, y] = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key] ?? [0, 0];
  const here = cells[from].getBoundingClientRect();
  const distances = cells.map((cell) => {
    const { left, top } = cell.getBoundingClientRect();
    const [ahead, aside] = [
      x * (left - here.left) + y * (top - here.top),
      y * (left - here.left) + x * (top - here.top),
    ];
    return ahead > 2 && Math.abs(aside) < 2 ? ahead : Infinity;
  });
  const least = Math.min(...distances);
  return least === Infinity ? from : distances.indexOf(least);
}
