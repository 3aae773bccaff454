// simsh in a worker. A worker that is stuck or has died is replaced, and each script has its own, which never sees another's files.

/** @typedef {{content: Uint8Array<ArrayBuffer>, type: string, written: string[]}} Answer */
/** @typedef {{cause: "memory" | "fault" | "stuck", text?: string, file?: string, line?: number}} Crash */
/**
 * What cmd/simsh/internal/site/worker can be asked.
 * @typedef {"next" | "send" | "file" | "written" | "run" | "stop" | "recover" | "enter" | "complete" | "completeEntry" | "help" | "decode"} Request
 */

/** In milliseconds. A script that takes longer to obey is in work that cannot be interrupted. */
const patience = 600;

class Remote {
  worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Map<number, (answer?: Answer) => void>} */
  waiting = new Map();
  lastID = 0;
  answered = false;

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

  /** @param {() => Promise<object>} load gives what a worker needs @param {(reason: string) => void} onUnusable */
  constructor(load, onUnusable) {
    this.load = load;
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
    this.start();
  }

  /** @param {Crash} crash */
  replace(crash) {
    const hadStarted = this.remote?.answered;
    this.end();
    if (hadStarted) this.ask("recover", JSON.stringify({ ...crash, log: this.log }));
    else this.onUnusable(crash.text ?? "there is too little memory");
  }

  /** There is no answer if the worker ends first. @param {Request} name @param {string | Uint8Array} content @param {object[]} [files] */
  async ask(name, content, files) {
    const remote = await this.start();
    this.used ||= ["run", "enter", "recover"].includes(name);
    return remote?.ask(name, content, files);
  }

  /** @param {Request} name @param {string | Uint8Array} content @param {object[]} [files] @returns {Promise<any>} */
  async query(name, content, files) {
    const answer = await this.ask(name, content, files);
    return answer && JSON.parse(new TextDecoder().decode(answer.content));
  }

  /** Asks for something that interrupts the script, and replaces the worker if that fails.
   * @param {Request} name @param {string} content @param {object[]} [files] */
  async interrupt(name, content, files) {
    const remote = await this.start();
    await remote?.started;
    if (!remote || remote !== this.remote) return { obeyed: true };
    let obeyed = true;
    const timer = this.used && setTimeout(() => {
      obeyed = false;
      this.replace({ cause: "stuck" });
    }, patience);
    const answer = await this.query(name, content, files);
    clearTimeout(timer || undefined);
    return { obeyed, answer };
  }

  /** @param {{name: string, content: Uint8Array}[]} files the script, and then the others */
  async run(files) {
    const { obeyed } = await this.interrupt("run", files[0].name, files);
    if (!obeyed) await this.ask("run", files[0].name, files);
  }

  /** @returns {Promise<{file: string, line: number} | undefined>} where the script was */
  stop = async () => (await this.interrupt("stop", "")).answer;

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

  send = (/** @type {import("../page/wire.js").Command} */ command) => { this.remote?.ask("send", JSON.stringify(command)); };

  /** @param {string} path @param {Request} request */
  async file(path, request = "file") {
    const answer = await this.ask(request, path);
    return answer?.type ? new Blob([answer.content], { type: answer.type }) : undefined;
  }
}
