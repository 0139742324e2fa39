// The options for cubers. Each field is named as its option is in the address.

import { placeOf } from "../core/address.js";
import { byId, enable, onClick, say, show, whenChanged } from "../core/dom.js";
import { faceOf, model } from "../core/model.js";
import { currentCheck, go, onChange, puzzle, shownStickers, state, update } from "../core/state.js";
import { startSearch } from "../solve/search.js";

const panel = /** @type {HTMLDetailsElement} */ (byId("cubers"));
const fields = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ ([...panel.querySelectorAll("[name]")]);

/** @type {Record<string, string>} */
const METRICS = { htm: "half turns", qtm: "quarter turns", stm: "slice turns", axial: "opposite faces together" };

/** @param {Record<string, string>} changes */
export function setOptions(changes) {
  update({ options: { ...state.options, ...changes } });
}

/**
 * Give each list's values and labels, the default first.
 * @returns {Record<string, string[][]>}
 */
function choices() {
  const centres = model.faces.map((_, face) => (state.cube.puzzle === "3x3" ? faceOf(shownStickers(), face)[4] : ""));
  const same = (/** @type {string} */ name) => [name, name];
  return {
    step: [["", state.options.mask ? "The mask" : "Whole cube"], ...Object.keys(puzzle().steps).map(same)],
    bottom: [
      ["", "As it is held"],
      ["all", "All six"],
      ...model.faces.map(({ letter, name }, face) => [letter, `${centres[face] || name} (${letter})`]),
    ],
    metric: [["", "The usual"], ...model.metrics.map((name) => [name, `${name}: ${METRICS[name] ?? name}`])],
    subset: [["", "Any cube"], ...model.subsets.map(same)],
    format: [["", "Detect"], ...model.formats.map(same)],
  };
}

const fill = whenChanged((/** @type {Record<string, string[][]>} */ lists) => {
  for (const field of fields.filter((each) => lists[each.name])) {
    field.replaceChildren(...lists[field.name].map(([value, label]) => new Option(label, value)));
  }
});

for (const field of fields) {
  // A step and a mask each say where to go.
  const other = { step: "mask", mask: "step" }[field.name];
  field.addEventListener("input", () => setOptions({ [field.name]: field.value, ...(other && { [other]: "" }) }));
  field.addEventListener("keydown", (event) => {
    if (/** @type {KeyboardEvent} */ (event).key === "Enter" && field instanceof HTMLInputElement)
      byId("apply").click();
  });
}

onChange(() => {
  fill(choices());
  const { options, cube } = state;
  const hasSteps = Object.keys(puzzle().steps).length > 0;
  /** @type {Record<string, boolean>} */
  const unused = {
    step: !hasSteps,
    bottom: !hasSteps,
    auf: !hasSteps,
    sort: !options.list,
    subset: cube.puzzle !== "3x3",
  };
  for (const field of fields) {
    if (field.value !== options[field.name]) field.value = options[field.name];
    field.disabled = unused[field.name] ?? false;
  }
  show("goal", hasSteps);
  enable("apply", currentCheck()?.cube != null);
  const chosen = Object.keys(options).filter((name) => options[name] && !unused[name]);
  const summary = chosen.map((name) => (["mask", "list", "auf"].includes(name) ? name : `${name} ${options[name]}`));
  say("cubers-summary", summary.join(" · ") || "steps, masks, move sets and every solution");
});

onClick("apply", () => {
  if (state.view === "solve") startSearch();
  go("solve");
  scrollTo({ top: 0 });
});
onClick("reset-options", () => update({ options: placeOf("").options }));

panel.open = Object.values(state.options).some(Boolean);
