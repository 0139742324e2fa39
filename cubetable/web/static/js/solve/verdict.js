// How long the solution is, what is proved, and how the search is getting on.

import { byId, onClick, plural, say, sentence, show } from "../core/dom.js";
import { onChange, state, update } from "../core/state.js";
import { shownAnswer } from "./choice.js";
import { search, startSearch, stopSearch } from "./search.js";

/** @typedef {import("./search.js").Answer} Answer */

const progress = /** @type {HTMLProgressElement} */ (byId("progress"));

/** @param {Answer | undefined} answer */
function title(answer) {
  if (answer?.length === 0) return search.request.step || search.request.mask ? "Already done" : "Already solved";
  if (answer?.length) return plural(answer.length, "move") + (search.request.metric ? ` (${answer.metric})` : "");
  if (answer && !answer.solvable) return "No solution";
  if (search.status === "running") return search.progress?.table ? "Getting ready…" : "Solving…";
  return { done: "None found in time", stopped: "Stopped", failed: "That did not work" }[search.status];
}

/** @param {Answer | undefined} answer */
function words(answer) {
  const { status, progress: now, request } = search;
  if (status === "failed") return sentence(search.error);
  if (status === "running" && now?.table) {
    return `Building the table ${now.table}: ${Math.round(100 * now.share)}%. This is needed only once.`;
  }
  if (answer && !answer.solvable) {
    return request.moves ? `The moves ${request.moves} cannot do it.` : "No turns can give each side one colour.";
  }
  if (answer?.optimal) return status === "running" ? "Still looking for the other solutions." : "";
  const bound = answer?.lower_bound ? `None is shorter than ${answer.lower_bound}.` : "";
  if (status !== "running") return `${status === "done" ? "The time ran out." : ""} ${bound}`.trim();
  return `${answer?.solution ? "You can start now, or wait for a shorter one." : ""} ${bound}`.trim();
}

onChange(() => {
  if (state.view !== "solve") return;
  const [answer, isRunning] = [shownAnswer(), search.status === "running"];
  say("verdict-title", title(answer));
  const unproved = isRunning ? "Best so far" : "Not proved shortest";
  say("verdict-badge", answer?.length ? (answer.optimal ? "✓ Shortest possible" : unproved) : "");
  byId("verdict-badge").classList.toggle("proved", !!answer?.optimal);
  byId("verdict").classList.toggle("bad", search.status === "failed");
  say("verdict-words", words(answer));
  show("working", isRunning);
  show("retry", ["stopped", "failed"].includes(search.status));
  if (search.progress) progress.value = search.progress.share;
  else progress.removeAttribute("value");
});

onClick("stop", () => {
  stopSearch();
  update();
  byId("retry").focus();
});
onClick("retry", () => {
  startSearch();
  update();
  byId("stop").focus();
});
