// The dialog for a cube with other colours, and for the shapes that tell colours apart.

import { isCentre } from "../core/address.js";
import { JAPANESE, LETTERS, swatch, usualScheme } from "../core/colours.js";
import { byId, make, onClick, say, show, whenChanged } from "../core/dom.js";
import { edit } from "../core/edits.js";
import { model } from "../core/model.js";
import { onChange, state } from "../core/state.js";
import { keep, recall } from "../core/storage.js";

const dialog = /** @type {HTMLDialogElement} */ (byId("scheme"));
const shapes = /** @type {HTMLInputElement} */ (byId("shapes"));

/**
 * Stickers that were entered by hand are what the user saw, so they stay, unless their colour is gone from the scheme.
 * @param {string[]} scheme
 */
function useScheme(scheme) {
  const { cube } = state;
  const [gone, come] = [cube.scheme, scheme].map((ours, side) =>
    ours.filter((colour) => ![scheme, cube.scheme][side].includes(colour)),
  );
  const stickers = cube.stickers.map((colour, at) => {
    if (cube.text) return scheme[cube.scheme.indexOf(colour)];
    return isCentre(cube.puzzle, at) ? scheme[(at - 4) / 9] : (come[gone.indexOf(colour)] ?? colour);
  });
  edit({ ...cube, scheme, stickers });
}

/** @type {{select: HTMLSelectElement, sample: HTMLElement}[]} */
let fields = [];

const build = whenChanged((/** @type {string[]} */ names) => {
  fields = names.map((_, face) => {
    const select = make("select", "", ...Object.keys(LETTERS).map((colour) => new Option(colour)));
    select.addEventListener("change", () => {
      // A colour that another face has changes places with this one's.
      const old = state.cube.scheme;
      useScheme(old.map((colour) => (colour === select.value ? old[face] : colour)).with(face, select.value));
    });
    return { select, sample: swatch("") };
  });
  const labels = fields.map(({ select, sample }, face) =>
    make("label", "", sample, make("span", "", names[face]), select),
  );
  byId("scheme-fields").replaceChildren(...labels);
});

onChange(() => {
  const { scheme, puzzle } = state.cube;
  build(scheme.length === 2 ? ["first", "second"] : model.faces.map((face) => face.name));
  fields.forEach(({ select, sample }, face) => {
    select.value = scheme[face];
    sample.dataset.colour = scheme[face];
  });
  const words = puzzle === "3x3" ? "the centre of each side" : "each side as it is when the cube is solved";
  say("scheme-words", scheme.length === 2 ? "Choose its two colours." : `Choose the colour of ${words}.`);
  show("japanese-scheme", scheme.length === 6);
});

onClick("open-scheme", () => dialog.showModal());
onClick("close-scheme", () => dialog.close());
onClick("usual-scheme", () => useScheme(usualScheme(state.cube.puzzle)));
onClick("japanese-scheme", () => useScheme(JAPANESE));

shapes.checked = recall("shapes", true, "localStorage");
shapes.addEventListener("change", () => keep("shapes", shapes.checked, "localStorage"));
