// What outlasts a reload. A browser may refuse to store anything, and the page then only forgets.

/** "localStorage" is for all tabs, and "sessionStorage" for this one. @typedef {"localStorage" | "sessionStorage"} Store */

/** @param {Store} store @param {string} name @returns {any} null if there is none */
export function recall(store, name) {
  try {
    return JSON.parse(window[store].getItem(`simsh ${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** @param {Store} store @param {string} name @param {unknown} value */
export function remember(store, name, value) {
  try {
    window[store].setItem(`simsh ${name}`, JSON.stringify(value));
  } catch {
    // See above.
  }
}
