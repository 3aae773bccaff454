// What "simsh site" has put in this site.

/**
 * @typedef {object} Lesson
 * @property {string} name
 * @property {string} topic
 * @property {string} summary
 * @property {string} [picture] its address
 * @property {{name: string, text?: string, address?: string}[]} files
 */
/** @typedef {{version: string, engine: string, engineBytes: number, workbooks: string, lessons: Lesson[]}} Catalog */

/** @param {string} path from the site's own folder */
export const addressOf = path => new URL(path, new URL("..", import.meta.url)).href;

/** @param {string} path */
export async function fetchFile(path) {
  const response = await fetch(addressOf(path));
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return response;
}

/** @type {Catalog} */
export const catalog = await (await fetchFile("catalog.json")).json();

/** @param {string | undefined} name @returns {Promise<import("./store.js").Work | undefined>} */
export async function loadLesson(name) {
  const lesson = catalog.lessons.find(other => other.name === name);
  return lesson && {
    lesson: name,
    files: await Promise.all(lesson.files.map(async ({ name, text = "", address }) =>
      address ? { name, key: address, content: await contentAt(address) } : { name, text })),
  };
}

/** A lesson's data file is known by its address, which has its content's hash. Any other key gives nothing. @param {string} [key] */
export async function contentAt(key) {
  const isPublished = catalog.lessons.some(lesson => lesson.files.some(file => file.address === key));
  return key && isPublished ? new Uint8Array(await (await fetchFile(key)).arrayBuffer()) : undefined;
}
