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

/** The newest first, without the contents of their data files. @param {IDBKeyRange} [range] @returns {Promise<Required<Work>[]>} */
export async function list(range) {
  const all = await resultOf((await begin("readonly")).works.getAll(range));
  return all.sort((a, b) => b.modified - a.modified);
}

/** Gives the newest of its family for a version that has been replaced. @param {string} id @returns {Promise<Work | undefined>} */
export async function load(id) {
  const versions = await list(versionsOf(id)), work = versions.find(other => other.id === id) ?? versions[0];
  const { contents } = await begin("readonly");
  await Promise.all((work?.files ?? []).map(async file => {
    if (file.key) file.content = await resultOf(contents.get(file.key));
  }));
  return work && { ...work, files: work.files.filter(file => !file.key || file.content) };
}

/** Deletes the contents that no work has. @param {IDBObjectStore} works @param {IDBObjectStore} contents */
async function deleteUnused(works, contents) {
  const all = /** @type {Work[]} */ (await resultOf(works.getAll())), used = new Set(all.flatMap(work => work.files.map(file => file.key)));
  for (const key of await resultOf(contents.getAllKeys())) if (!used.has(String(key))) contents.delete(key);
}

/** @param {string} id */
export async function remove(id) {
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
    const { transaction, works, contents } = await begin("readwrite"), { work } = this;
    const keys = work.files.map(file => file.key).join(), filesChanged = keys !== this.keys;
    Object.assign(work, { id: this.id, modified: Math.max(Date.now(), (work.modified ?? 0) + 1) });
    works.put({ ...work, files: work.files.map(({ name, text, key }) => ({ name, text, key })) });
    for (const { key, content } of filesChanged ? work.files : []) if (key) contents.put(content, key);
    transaction.commit();
    await completionOf(transaction);
    this.keys = keys;
    return this.tidy(filesChanged);
  }

  /** @param {boolean} filesChanged */
  async tidy(filesChanged) {
    const { works, contents } = await begin("readwrite"), { original } = this;
    const others = /** @type {Required<Work>[]} */ (await resultOf(works.getAll(versionsOf(this.id)))).filter(other => other.id !== this.id);
    const replaced = others.find(other => other.id === original.id && other.modified === original.modified);
    if (replaced) works.delete(replaced.id);
    for (const { key, content } of this.work.files) { // Another tab may have deleted one that it no longer needs.
      if (key && !await resultOf(contents.getKey(key))) contents.put(content, key);
    }
    if (filesChanged) await deleteUnused(works, contents);
    return { forked: others.some(other => other !== replaced && other.modified > this.opened) };
  }
}
