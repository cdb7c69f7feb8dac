// Python for a page's scripts: Pyodide in a worker, which starts at the first call.
window.ivaPython = (() => {
  const STATIC = new URL(".", document.currentScript.src);
  const deliveries = new Map();
  let worker = null, queue = Promise.resolve();

  // `kind` is "stopped", "fetch", "crash", or "python" for an exception, whose type is then its `name`.
  const failure = (kind, message, name = "Error") => Object.assign(new Error(message), {kind, name});

  // A page from a file can read no other file, so each comes as a script that hands its content over.
  function siteFile(name) {
    if (!deliveries.has(name)) {
      deliveries.set(name, new Promise((resolve, reject) => {
        const script = document.createElement("script");
        script.src = new URL(`python/${encodeURIComponent(name)}.js?v=${ivaCourse.versions[name]}`, STATIC);
        script.deliver = resolve;
        script.onload = script.onerror = () => {  // after a delivery, this rejects nothing
          script.remove();
          deliveries.delete(name);
          reject(failure("fetch", "A file of this site could not be fetched. Check your connection, and try again."));
        };
        document.head.append(script);
      }));
    }
    return deliveries.get(name);
  }

  // From a file, only a data URL will start a module worker. On a server, a blob keeps the site's origin.
  function newWorker(source) {
    const isFile = location.protocol === "file:", type = "text/javascript";
    const url = isFile ? `data:${type},${encodeURIComponent(source)}` : URL.createObjectURL(new Blob([source], {type}));
    return new Worker(url, {type: "module"});
  }

  function run(name, values, {onOutput, onProgress, onRestart, signal}) {
    return new Promise((resolve, reject) => {
      let isOver = false;
      const end = (settle, result) => {
        isOver = true;
        settle(result);
      };
      const giveUp = error => {
        if (isOver) return;
        worker?.terminate();
        worker = null;
        end(reject, error);
      };
      const handlers = {
        output: text => onOutput?.(text),
        progress: text => onProgress?.(text),
        restart: () => onRestart?.(),
        wants: file => siteFile(file).then(content => isOver || worker.postMessage({content}), giveUp),
        value: value => end(resolve, value),
        error: error => end(reject, failure("python", error.message, error.name)),
        fatal: ({kind, message}) => giveUp(failure(kind, message)),
      };
      signal?.addEventListener("abort", () => giveUp(failure("stopped", "Stopped.")));
      const start = async () => {
        if (!worker) {
          onProgress?.("Fetching Python…");
          const source = await siteFile("worker");
          if (isOver) return;
          worker = newWorker(source);
        }
        worker.onmessage = ({data: [kind, content]}) => isOver || handlers[kind](content);
        worker.onerror = event => giveUp(failure("crash", `Python cannot run in this browser. ${event.message ?? ""}`));
        worker.postMessage({name, values, pyodide: new URL(ivaCourse.pyodide, new URL("..", STATIC)).href});
      };
      start().catch(giveUp);
    });
  }

  // Calls `module:function` with keyword arguments. Calls take turns, and `signal` stops one, even in a loop.
  function call(name, values = {}, options = {}) {
    return new Promise((resolve, reject) => {
      options.signal?.addEventListener("abort", () => reject(failure("stopped", "Stopped.")));
      options.onProgress?.("Waiting for other code on this page to finish…");
      queue = queue.then(() => options.signal?.aborted || run(name, values, options).then(resolve, reject));
    });
  }

  return {call, siteFile};
})();
