// Ties the screens to the address, and starts a search whenever there is a new cube to solve.

import { addressOf, placeOf } from "./core/address.js";
import { messageOf } from "./core/api.js";
import { byId, say, sentence, show, whenChanged } from "./core/dom.js";
import { draftOf, edit, readText, setCube } from "./core/edits.js";
import { model } from "./core/model.js";
import { currentCheck, go, onChange, state, update } from "./core/state.js";
import { moveCursor } from "./enter/cursor.js";
import { setText, tell } from "./enter/paste.js";
import { dropSearch, startSearch } from "./solve/search.js";
import "./enter/face.js";
import "./enter/hold.js";
import "./enter/overview.js";
import "./enter/problem.js";
import "./enter/scheme.js";
import "./options/mask.js";
import "./solve/lists.js";
import "./solve/turns.js";
import "./solve/verdict.js";

const puzzles = [...byId("puzzles").querySelectorAll("input")];

for (const input of puzzles) {
  input.addEventListener("change", () => {
    const { step } = state.options;
    const options = { ...state.options, mask: "", step: step in model.puzzles[input.value].steps ? step : "" };
    go("enter");
    update({ options });
    edit(draftOf(input.value));
    moveCursor({ side: 0, cell: 0 });
  });
}

// An answer is for one cube. It goes as soon as that changes, and the next search starts once the new one is checked.
const restart = whenChanged((/** @type {boolean} */ isWanted, /** @type {unknown} */ _cube) => {
  if (isWanted) startSearch();
  else dropSearch();
});

const arrive = whenChanged((/** @type {string} */ view) => {
  if (!byId("cubers").hidden) {
    scrollTo({ top: 0 });
    byId(view === "solve" ? "verdict-title" : "hold-title").focus({ preventScroll: true });
  }
});

const remember = whenChanged((/** @type {string} */ address) => history.replaceState(null, "", address));

onChange(() => {
  const check = currentCheck();
  if (check && check.cube == null) state.view = "enter";
  restart(state.view === "solve" && !!check, state.cube);
  for (const view of ["enter", "solve"]) show(view, state.view === view);
  arrive(state.view);
  show("paste", true);
  show("cubers", true);
  show("trouble", state.trouble);
  say("trouble", sentence(state.trouble));
  for (const input of puzzles) input.checked = input.value === state.cube.puzzle;
  remember(addressOf(state));
}, true);

async function openAddress() {
  const { cube, ...rest } = placeOf(location.hash);
  update({ ...rest, cube, check: null });
  if (!cube.text) return setCube(cube);
  try {
    const read = await readText(cube.text, cube.format);
    if (!read.isLegal || byId("text").matches(":placeholder-shown")) setText(cube.text);
    tell(read.notes, !read.isLegal);
    await setCube(read.cube ?? { ...cube, text: "", format: "" });
  } catch (error) {
    update({ trouble: messageOf(error) });
  }
}

addEventListener("popstate", openAddress);
if (!location.hash) moveCursor({ side: 0, cell: 0 });
await openAddress();
