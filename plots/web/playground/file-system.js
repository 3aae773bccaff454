// Files in memory, behind the part of Node's interface that Go calls. They are all that a script can reach.

const folder = "/work", maxBytes = 256 << 20, folderMode = 0o040777, fileMode = 0o100666;
const constants = { O_WRONLY: 1, O_RDWR: 2, O_CREAT: 64, O_EXCL: 128, O_TRUNC: 512, O_APPEND: 1024, O_DIRECTORY: 65536 };

/** @typedef {{ino: number, mode: number, bytes: Uint8Array, size: number, time: number, origin: "page" | "this run" | "earlier run"}} Inode */

/** By absolute path. @type {Map<string, Inode>} */
const inodes = new Map();
/** @type {Map<number, {inode: Inode, flags: number, position: number}>} */
const descriptors = new Map();
let lastNumber = 2, script = "";

/** @param {string} code @returns {never} */
function fail(code) { throw Object.assign(new Error(code), { code }); }

/** @param {string} path */
function resolve(path) {
  const parts = [];
  for (const part of (path.startsWith("/") ? path : `${folder}/${path}`).split(/[/\\]/)) { // A script from Windows may have either.
    if (part === "..") parts.pop();
    else if (part && part !== ".") parts.push(part);
  }
  return `/${parts.join("/")}`;
}

const parentOf = (/** @type {string} */ path) => resolve(`${path}/..`);
const find = (/** @type {string} */ path) => inodes.get(resolve(path)) ?? fail("ENOENT");
const opened = (/** @type {number} */ fd) => descriptors.get(fd) ?? fail("EBADF");
const isFolder = (/** @type {Inode} */ inode) => inode.mode === folderMode;
const childrenOf = (/** @type {string} */ path) => [...inodes.keys()].filter(other => other !== "/" && parentOf(other) === resolve(path));

/** @param {string} path @param {number} mode */
function create(path, mode) {
  if (path !== "/" && !isFolder(find(parentOf(path)))) fail("ENOTDIR");
  /** @type {Inode} */
  const inode = { ino: ++lastNumber, mode, bytes: new Uint8Array(), size: 0, time: Date.now(), origin: "this run" };
  inodes.set(resolve(path), inode);
  return inode;
}

/** @param {string} path */
function makeFolders(path) {
  if (inodes.has(path)) return;
  if (path !== "/") makeFolders(parentOf(path));
  create(path, folderMode);
}

/** @param {Inode} inode @param {number} size */
function resize(inode, size) {
  if (size > inode.bytes.length) {
    const others = [...inodes.values()].reduce((sum, other) => sum + (other === inode ? 0 : other.size), 0);
    if (others + size > maxBytes) fail("ENOSPC");
    const larger = new Uint8Array(Math.min(2 * size, maxBytes - others));
    larger.set(inode.bytes);
    inode.bytes = larger;
  }
  inode.bytes.fill(0, size, inode.size);
  Object.assign(inode, { size, time: Date.now(), origin: "this run" });
}

/** @param {Inode} inode */
function statOf(inode) {
  const { ino, mode, size, time } = inode, unused = { dev: 0, nlink: 1, uid: 0, gid: 0, rdev: 0, blksize: 0, blocks: 0 };
  return { ...unused, ino, mode, size, atimeMs: time, mtimeMs: time, ctimeMs: time, isDirectory: () => isFolder(inode) };
}

/** @type {Record<string, (...parameters: any[]) => unknown>} */
const calls = {
  open(path, flags) {
    const existing = inodes.get(resolve(path));
    if (existing && flags & constants.O_EXCL) fail("EEXIST");
    const inode = existing ?? (flags & constants.O_CREAT ? create(path, fileMode) : fail("ENOENT"));
    if (isFolder(inode) && flags & (constants.O_WRONLY | constants.O_RDWR)) fail("EISDIR");
    if (flags & constants.O_TRUNC) resize(inode, 0);
    descriptors.set(++lastNumber, { inode, flags, position: 0 });
    return lastNumber;
  },
  read(fd, buffer, offset, length, position) {
    const file = opened(fd), from = position ?? file.position;
    if (isFolder(file.inode)) fail("EISDIR");
    if (file.flags & constants.O_WRONLY) fail("EBADF");
    const part = file.inode.bytes.subarray(from, Math.min(from + length, file.inode.size));
    buffer.set(part, offset);
    if (position === null) file.position = from + part.length;
    return part.length;
  },
  write(fd, buffer, offset, length, position) {
    const file = opened(fd), { inode } = file, from = file.flags & constants.O_APPEND ? inode.size : position ?? file.position;
    if (!(file.flags & (constants.O_WRONLY | constants.O_RDWR))) fail("EBADF");
    resize(inode, Math.max(inode.size, from + length));
    inode.bytes.set(buffer.subarray(offset, offset + length), from);
    if (position === null) file.position = from + length;
    return length;
  },
  rename(from, to) {
    const inode = find(from), replaced = inodes.get(resolve(to));
    if (isFolder(inode) || replaced && isFolder(replaced)) fail("EISDIR");
    if (!isFolder(find(parentOf(to)))) fail("ENOTDIR");
    inodes.delete(resolve(from));
    inodes.set(resolve(to), Object.assign(inode, { origin: "this run" }));
  },
  close: fd => descriptors.delete(fd),
  stat: path => statOf(find(path)),
  lstat: path => statOf(find(path)),
  fstat: fd => statOf(opened(fd).inode),
  readdir: path => childrenOf(path).map(child => child.replace(/.*\//, "")),
  mkdir: path => inodes.has(resolve(path)) ? fail("EEXIST") : create(path, folderMode).ino,
  unlink: path => isFolder(find(path)) ? fail("EISDIR") : inodes.delete(resolve(path)),
  rmdir: path => !isFolder(find(path)) ? fail("ENOTDIR") : childrenOf(path).length ? fail("ENOTEMPTY") : inodes.delete(resolve(path)),
  readlink: () => fail("EINVAL"),
  fchmod: opened,
  fsync: opened,
};

/** Node's calls end with a function that takes the error and the result. @param {(...parameters: any[]) => unknown} call */
const withCallback = call => (/** @type {any[]} */ ...parameters) => {
  const done = parameters.pop();
  let result;
  try {
    result = call(...parameters);
  } catch (error) {
    return done(error);
  }
  return done(null, result);
};

/** Makes these the files of the Go programs in this worker. @param {(text: string) => void} onFault takes what Go's runtime prints */
export function install(onFault) {
  makeFolders(folder);
  makeFolders("/tmp");
  const fs = Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, withCallback(call)]));
  const writeSync = (/** @type {number} */ _, /** @type {Uint8Array} */ bytes) => onFault(new TextDecoder().decode(bytes));
  Object.assign(globalThis, { fs: { ...fs, constants, writeSync }, path: { resolve }, process: { pid: 1, cwd: () => folder } });
}

/** Replaces the files that the page gave before. Those that scripts wrote stay, as in a folder.
 * @param {{name: string, content: Uint8Array}[]} files the script first */
export function give(files) {
  script = files[0].name;
  for (const [path, inode] of inodes) if (inode.origin === "page") inodes.delete(path);
  for (const { name, content } of files) {
    makeFolders(parentOf(name));
    Object.assign(create(name, fileMode), { bytes: content, size: content.length, origin: "page" });
  }
}

/** Gives the script's name. What an earlier run wrote can still be read, but must not be handed in as this one's. */
export function beginRun() {
  for (const inode of inodes.values()) if (inode.origin === "this run") inode.origin = "earlier run";
  return script;
}

/** The names of the files that this run has written, but for temporary ones. */
export const written = () => [...inodes].filter(([path, inode]) => !isFolder(inode) && inode.origin === "this run" && !/^\/tmp\/|\/\.simsh-/.test(path))
  .map(([path]) => path.replace(`${folder}/`, ""));

/** @param {string} name */
export function contentOf(name) {
  const inode = inodes.get(resolve(name));
  return inode?.bytes.slice(0, inode.size) ?? new Uint8Array();
}
