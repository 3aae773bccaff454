// simsh in a worker. A worker that is stuck or has died is replaced, and each script has its own, which never sees another's files.

/** @typedef {{content: Uint8Array<ArrayBuffer>, type: string, written: string[]}} Answer */
/** @typedef {{cause: "memory" | "fault" | "stuck", text?: string, file?: string, line?: number}} Crash */
/**
 * What cmd/simsh/internal/site/worker can be asked.
 * @typedef {"next" | "send" | "file" | "written" | "run" | "stop" | "recover" | "enter" | "complete" | "completeEntry" | "help" | "decode"} Request
 */

/** The script and then its other files, with a number that changes when they do.
 * @typedef {{files: {name: string, content: Uint8Array}[], revision: number}} Contents */

/** In milliseconds. A script that takes longer to obey is in work that cannot be interrupted. */
const interruptTimeout = 600;

class Remote {
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Map<number, (answer?: Answer) => void>} */
  waiting = new Map();
  lastID = 0;
  answered = false;
  /** Of the files that it has. */
  revision = -1;

  /** @param {object} setup @param {(crash: Crash) => void} onCrash */
  constructor(setup, onCrash) {
    this.worker.onmessage = ({ data }) => {
      if (data.crash) return onCrash(data.crash);
      this.answered = true;
      this.waiting.get(data.id)?.(data);
      return this.waiting.delete(data.id);
    };
    this.worker.onerror = () => onCrash({ cause: "fault", text: "its worker could not be loaded" });
    this.worker.postMessage({ setup });
    /** Asked for before anything runs, so that it is blank, and clears the page of what an earlier worker sent.
     * @type {Promise<Answer | undefined> | undefined} */
    this.firstUpdate = this.ask("next", "");
    this.started = this.firstUpdate;
  }

  /** @param {Request} name @param {string | Uint8Array} content @param {object[]} [files] @returns {Promise<Answer | undefined>} */
  ask(name, content, files) {
    const id = ++this.lastID;
    this.worker.postMessage({ id, name, files, content: typeof content === "string" ? new TextEncoder().encode(content) : content });
    return new Promise(resolve => this.waiting.set(id, resolve));
  }

  end() {
    this.worker.terminate();
    this.worker.onmessage = null;
    for (const resolve of this.waiting.values()) resolve();
  }
}

/** It is the live page's Connection. */
export class Engine {
  /** @type {Remote | undefined} */
  remote;
  /** @type {Promise<object> | undefined} */
  setup;
  /** Resolves when there is a worker again. @type {PromiseWithResolvers<void>} */
  restarted = Promise.withResolvers();
  /** The files that scripts have written. @type {string[]} */
  written = [];
  /** The latest output, which outlasts a worker. */
  log = "";
  /** Whether a script has been given to this worker, and whether the page has yet to hear that it is for another. */
  used = false;
  fresh = false;
  /** Counts the scripts, so that what was asked of one while simsh loaded is not done to the next. */
  generation = 0;

  /** @param {() => Promise<object>} load gives what a worker needs @param {() => Contents} contents @param {(reason: string) => void} onUnusable */
  constructor(load, contents, onUnusable) {
    this.load = load;
    this.contents = contents;
    this.onUnusable = onUnusable;
  }

  /** The worker, or none if simsh cannot be loaded. The next call then tries again. */
  async start() {
    const loading = this.setup ??= this.load();
    const setup = await loading.catch(error => {
      if (this.setup === loading) this.onUnusable(error.message);
      this.setup = undefined;
    });
    if (setup && !this.remote) {
      this.remote = new Remote(setup, crash => this.replace(crash));
      this.restarted.resolve();
    }
    return this.remote;
  }

  end() {
    if (this.remote) this.restarted = Promise.withResolvers();
    this.remote?.end();
    this.remote = undefined;
    this.used = false;
  }

  /** Forgets the script, for another. */
  clear() {
    if (this.used) this.end();
    this.fresh = true;
    this.generation++;
    this.start();
  }

  /** @param {Crash} crash */
  replace(crash) {
    const hadStarted = this.remote?.answered;
    this.end();
    if (hadStarted) this.ask("recover", JSON.stringify({ ...crash, log: this.log }));
    else this.onUnusable(crash.text ?? "there is too little memory");
  }

  /** There is no answer if the worker ends first. @param {Request} name @param {string | Uint8Array} content */
  async ask(name, content) {
    const { generation } = this, remote = await this.start();
    if (!remote || generation !== this.generation) return undefined;
    this.used ||= ["run", "enter", "recover"].includes(name);
    return remote.ask(name, content, name === "run" || name === "enter" ? this.filesFor(remote, name === "run") : undefined);
  }

  /** Nothing, if the worker has them. @param {Remote} remote @param {boolean} always since a script may have changed its copies */
  filesFor(remote, always) {
    const { files, revision } = this.contents(), changed = revision !== remote.revision;
    remote.revision = revision;
    return changed || always ? files : undefined;
  }

  /** @param {Request} name @param {string | Uint8Array} content @returns {Promise<any>} */
  async query(name, content) {
    const answer = await this.ask(name, content);
    return answer && JSON.parse(new TextDecoder().decode(answer.content));
  }

  /** Asks for something that interrupts the script, and replaces the worker if that fails. @param {Request} name */
  async interrupt(name) {
    const { generation } = this, remote = await this.start();
    await remote?.started;
    if (!remote || remote !== this.remote || generation !== this.generation) return { obeyed: true };
    let obeyed = true;
    const timer = this.used && setTimeout(() => {
      obeyed = false;
      this.replace({ cause: "stuck" });
    }, interruptTimeout);
    const answer = await this.query(name, "");
    clearTimeout(timer || undefined);
    return { obeyed, answer };
  }

  async run() {
    const { obeyed } = await this.interrupt("run");
    if (!obeyed) await this.ask("run", "");
  }

  /** @returns {Promise<{file: string, line: number} | undefined>} where the script was */
  stop = async () => (await this.interrupt("stop")).answer;

  async next() {
    for (;;) {
      await this.restarted.promise;
      const { remote } = this, first = remote?.firstUpdate;
      if (remote) remote.firstUpdate = undefined;
      const answer = await (first ?? remote?.ask("next", ""));
      if (!answer) continue;
      const { fresh } = this;
      this.fresh = false;
      this.written = answer.written;
      return { data: answer.content.buffer, resumed: Boolean(first), fresh };
    }
  }

  /** A parameter, or Reset, may run the script again, and that must be the one in the editor. */
  send = (/** @type {import("../page/wire.js").Command} */ command) => {
    const { remote } = this, mayRerun = this.used && ["set", "reset", "rerun"].includes(command.verb);
    remote?.ask("send", JSON.stringify(command), mayRerun ? this.filesFor(remote, false) : undefined);
  };

  /** @param {string} path @param {Request} request */
  async file(path, request = "file") {
    const answer = await this.ask(request, path);
    return answer?.type ? new Blob([answer.content], { type: answer.type }) : undefined;
  }
}
