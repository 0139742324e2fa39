// What outlives a reload but does not belong in a link. A browser may refuse to store it, and the page works on.

/**
 * @template Value
 * @param {string} key
 * @param {Value} otherwise
 * @param {"sessionStorage" | "localStorage"} [where] This tab, or this browser.
 * @returns {Value}
 */
export function recall(key, otherwise, where = "sessionStorage") {
  try {
    return JSON.parse(window[where].getItem(`cubetable.${key}`) ?? "null") ?? otherwise;
  } catch {
    return otherwise;
  }
}

/**
 * @param {string} key
 * @param {unknown} value
 * @param {"sessionStorage" | "localStorage"} [where]
 */
export function keep(key, value, where = "sessionStorage") {
  try {
    window[where].setItem(`cubetable.${key}`, JSON.stringify(value));
  } catch {
    // It is full, or turned off.
  }
}
