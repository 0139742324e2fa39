// Solutions to pick from: the six bottoms side by side, and an answer's list.

import { named } from "../core/colours.js";
import { button, byId, copy, make, onClick, plural, say, show, whenChanged } from "../core/dom.js";
import { faceNumber, faceOf, model } from "../core/model.js";
import { onChange, shownStickers, state, update } from "../core/state.js";
import { follow, followed, shownAnswer, solutionOf, written } from "./choice.js";
import { search } from "./search.js";
import { stepsOf, stickersAfter } from "./steps.js";

/**
 * @typedef {import("./search.js").Answer} Answer
 * @typedef {import("./choice.js").Solution} Solution
 */

const PAGE = 50;
let rowsShown = PAGE;

/**
 * @param {Solution} solution
 * @param {...(Node | string)} children
 */
function picker(solution, ...children) {
  const pick = () => {
    follow(solution);
    byId("player").scrollIntoView({ block: "nearest" });
  };
  const element = button("pick", pick, ...children, make("span", "notation", written(solution) || "nothing to do"));
  element.dataset.solution = solution.bottom + written(solution);
  return element;
}

/**
 * Name the colour that a face stands for. A 2x2 has no centres, so it is the one that ends in the bottom's back left.
 * @param {string} letter
 * @param {Solution} solution
 */
function bottomColour(letter, solution) {
  if (state.cube.puzzle === "3x3") return faceOf(shownStickers(), faceNumber(letter))[4];
  const steps = stepsOf({ ...solution, before: "", turns: "", after: "" });
  return faceOf(stickersAfter(steps, steps.length), faceNumber("D"))[2];
}

const drawBottoms = whenChanged((/** @type {Record<string, Answer>} */ answers, /** @type {string[]} */ _colours) => {
  const least = Math.min(...Object.values(answers).map((answer) => answer.length ?? Infinity));
  const cards = model.faces.map(({ letter, name }) => {
    const answer = answers[letter];
    if (answer?.length == null) {
      return make(
        "div",
        "pick",
        make("b", "", name),
        make("span", "note", answer?.solvable === false ? "impossible" : "none yet"),
      );
    }
    const solution = solutionOf(answer);
    const length = make("strong", answer.length === least ? "least" : "", plural(answer.length, "move"));
    const proof = make("small", "note", answer.optimal ? "" : "not proved");
    return picker(solution, named(bottomColour(letter, solution)), make("span", "", length, " ", proof));
  });
  byId("bottom-cards").replaceChildren(...cards);
});

/** @param {Answer | undefined} answer */
function listOf(answer) {
  return answer?.solutions?.map((_, row) => solutionOf(answer, row)) ?? [];
}

const drawList = whenChanged((/** @type {Solution[]} */ solutions) => {
  const rows = solutions.map((solution) => {
    const copier = button("", () => copy(copier, written(solution)), "Copy");
    return make("li", "", picker(solution, make("small", "note", String(solution.length))), copier);
  });
  byId("solutions").replaceChildren(...rows);
});

onChange(() => {
  if (state.view !== "solve") return;
  const [answer, { solution }] = [shownAnswer(), followed()];
  const everyBottom = search.request.bottom === "all";
  show("bottoms", everyBottom);
  if (everyBottom) drawBottoms(search.answers, shownStickers());

  const solutions = search.status === "running" ? [] : listOf(answer);
  if (!solutions.length) rowsShown = PAGE;
  show("list", solutions.length);
  say("list-title", `${answer?.complete ? "" : "The first "}${plural(solutions.length, "solution")}`);
  drawList(solutions.slice(0, rowsShown));
  show("more-solutions", solutions.length > rowsShown);

  for (const pick of byId("solve").querySelectorAll("button.pick")) {
    const isSame = pick.getAttribute("data-solution") === (solution && solution.bottom + written(solution));
    pick.ariaPressed = String(isSame);
  }
});

onClick("copy-list", () => copy(byId("copy-list"), listOf(shownAnswer()).map(written).join("\n")));
onClick("more-solutions", () => {
  rowsShown += 4 * PAGE;
  update();
});
