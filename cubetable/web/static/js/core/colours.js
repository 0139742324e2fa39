// The colours that a sticker can have. css/cube.css gives each its ink and its shape.

import { make } from "./dom.js";

/**
 * Each colour's letter, on the keyboard and in the address.
 * @type {Record<string, string>}
 */
export const LETTERS = {
  white: "w",
  red: "r",
  green: "g",
  yellow: "y",
  orange: "o",
  blue: "b",
  black: "k",
  purple: "p",
  pink: "i",
  brown: "n",
  grey: "e",
};

export const USUAL = ["white", "red", "green", "yellow", "orange", "blue"];
export const JAPANESE = ["white", "red", "green", "blue", "orange", "yellow"];

/** @param {string} puzzle */
export function usualScheme(puzzle) {
  return puzzle === "binary2x2" ? ["white", "blue"] : USUAL;
}

/** @param {string} letter */
export function colourOf(letter) {
  return Object.keys(LETTERS).find((name) => LETTERS[name] === letter) ?? "";
}

/**
 * @param {string} colour
 * @param {string} [className]
 */
export function swatch(colour, className = "") {
  const element = make("span", `sticker ${className}`.trim());
  element.dataset.colour = colour;
  return element;
}

/**
 * Give a colour's name with a sample before it, for use in a sentence.
 * @param {string} colour
 */
export function named(colour) {
  return make("b", "named", swatch(colour), colour);
}
