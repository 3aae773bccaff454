// A student's work, in the browser's database. A tab writes only to a record of its own, so two cannot overwrite each other.
// The record that it opened is then deleted, unless another tab has changed that meanwhile.

/** A Lua file has text. Any other has content, which is stored apart under a key, so that typing does not write it again.
 * @typedef {{name: string, text?: string, key?: string, content?: Uint8Array<ArrayBuffer>}} WorkFile */
/**
 * @typedef {object} Work
 * @property {WorkFile[]} files the script, and then the others
 * @property {string} [lesson] that it came from
 * @property {string} [id] once it is saved: its family, which all its versions share, a dot, and the tab's own part
 * @property {number} [modified]
 */

export const randomID = () => crypto.getRandomValues(new BigUint64Array(1))[0].toString(36);

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
const resultOf = request => new Promise((resolve, reject) => {
  request.onsuccess = () => resolve(request.result);
  request.onerror = () => reject(request.error);
});

/** @param {IDBTransaction} transaction */
const completionOf = transaction => new Promise((resolve, reject) => {
  transaction.oncomplete = resolve;
  transaction.onabort = () => reject(transaction.error);
});

/** Work that is being saved, or that the browser has refused, by its ID. It can be opened until the tab is closed.
 * @type {Map<string, Required<Work>>} */
const unstored = new Map();

export const isStored = (/** @type {string} */ id) => !unstored.has(id), allStored = () => unstored.size === 0;

/** @type {Promise<IDBDatabase> | undefined} */
let database;

async function connect() {
  const request = indexedDB.open("simsh", 1);
  request.onupgradeneeded = () => {
    request.result.createObjectStore("work", { keyPath: "id" });
    request.result.createObjectStore("contents");
  };
  const connection = await resultOf(request);
  connection.onclose = () => { database = undefined; };
  connection.onversionchange = () => connection.close();
  return connection;
}

/** @param {IDBTransactionMode} mode */
async function begin(mode) {
  const connection = await (database ??= connect()).catch(error => {
    database = undefined;
    throw error;
  });
  const transaction = connection.transaction(["work", "contents"], mode, { durability: "strict" });
  return { transaction, works: transaction.objectStore("work"), contents: transaction.objectStore("contents") };
}

const familyOf = (/** @type {string} */ id) => id.split(".")[0];
const versionsOf = (/** @type {string} */ id) => IDBKeyRange.bound(`${familyOf(id)}.`, `${familyOf(id)}/`);

/** The newest first, perhaps without the contents of their data files. @param {IDBKeyRange} [range] @returns {Promise<Required<Work>[]>} */
export async function list(range) {
  /** @type {Required<Work>[]} */
  const stored = await begin("readonly").then(({ works }) => resultOf(works.getAll(range))).catch(() => []);
  const all = [...stored.filter(work => isStored(work.id)), ...[...unstored.values()].filter(work => range?.includes(work.id) ?? true)];
  return all.sort((a, b) => b.modified - a.modified);
}

/** Gives the newest of its family for a version that has been replaced. @param {string} id @returns {Promise<Work | undefined>} */
export async function load(id) {
  const versions = await list(versionsOf(id)), work = versions.find(other => other.id === id) ?? versions[0];
  const files = await Promise.all((work?.files ?? []).map(async file =>
    ({ ...file, content: file.content ?? (file.key && await resultOf((await begin("readonly")).contents.get(file.key))) })));
  return work && { ...work, files };
}

/** Deletes the contents that no work has. @param {IDBObjectStore} works @param {IDBObjectStore} contents */
async function deleteUnused(works, contents) {
  const all = /** @type {Work[]} */ (await resultOf(works.getAll())), used = new Set(all.flatMap(work => work.files.map(file => file.key)));
  for (const key of await resultOf(contents.getAllKeys())) if (!used.has(String(key))) contents.delete(key);
}

/** @param {string} id */
export async function remove(id) {
  unstored.delete(id);
  const { transaction, works, contents } = await begin("readwrite");
  works.delete(id);
  await Promise.all([deleteUnused(works, contents), completionOf(transaction)]);
}

/** Saves one piece of work from one tab. */
export class Saver {
  opened = Date.now();
  keys = "";

  /** @param {Work} work */
  constructor(work) {
    this.work = work;
    this.original = { id: work.id, modified: work.modified };
    this.id = `${work.id ? familyOf(work.id) : randomID()}.${randomID()}`;
  }

  /** Writes without reading first, so that closing the tab at once loses nothing. */
  async save() {
    const modified = Math.max(Date.now(), (this.work.modified ?? 0) + 1);
    const work = /** @type {Required<Work>} */ (Object.assign(this.work, { id: this.id, modified }));
    if (this.original.id && unstored.get(this.original.id)?.modified === this.original.modified) unstored.delete(this.original.id);
    unstored.set(this.id, work);
    const { transaction, works } = await begin("readwrite");
    works.put({ ...work, files: work.files.map(({ name, text, key }) => ({ name, text, key })) });
    transaction.commit();
    await completionOf(transaction);
    const outcome = await this.saveContents();
    if (work.modified === modified) unstored.delete(this.id);
    return outcome;
  }

  /** These come second, so that a data file with no room does not keep the text from being saved. */
  async saveContents() {
    const { transaction, works, contents } = await begin("readwrite"), { original } = this;
    const keys = this.work.files.map(file => file.key).join();
    const others = /** @type {Required<Work>[]} */ (await resultOf(works.getAll(versionsOf(this.id)))).filter(other => other.id !== this.id);
    const replaced = others.find(other => other.id === original.id && other.modified === original.modified);
    if (replaced) works.delete(replaced.id);
    for (const { key, content } of this.work.files) {
      if (key && !await resultOf(contents.getKey(key))) contents.put(content, key);
    }
    if (keys !== this.keys) await deleteUnused(works, contents);
    await completionOf(transaction);
    this.keys = keys;
    return { forked: others.some(other => other !== replaced && other.modified > this.opened) };
  }
}
