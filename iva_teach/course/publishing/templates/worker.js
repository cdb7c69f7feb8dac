// The worker behind the site's python.js. It loads Pyodide, and then whatever a call turns out to need.
const MOST_OUTPUT = 20000;  // characters from one call
const TITLES = {scipy: "SciPy", numpy: "NumPy", scene: "the two voices"};
const tell = (kind, content) => postMessage([kind, content]);
let pyodide, calling, address, deliver, printed = 0;

function cannotFetch(what) {
  const message = `${what} could not be fetched from ${new URL(address).host || address}. `
    + "Check your connection, and try again.";
  return Object.assign(new Error(message), {kind: "fetch"});
}

// Pyodide reports no progress, and if its own files fail to arrive it waits for ever. So watch them.
async function watchingFetches(work) {
  const plainFetch = self.fetch;
  let bytes = 0, isOver = false;
  async function count(response) {
    if (!response.ok) throw new Error(response.statusText);
    const reader = response.clone().body.getReader();
    for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
      bytes += piece.value.length;
      if (!isOver) tell("progress", `Fetching and starting Python… ${(bytes / 1e6).toFixed(0)} MB so far`);
    }
  }
  try {
    return await new Promise((resolve, reject) => {
      self.fetch = (...request) => {
        const response = plainFetch(...request);
        response.then(count).catch(() => reject(cannotFetch("Python")));
        return response;
      };
      work().then(resolve, reject);
    });
  } finally {
    isOver = true;
    self.fetch = plainFetch;
  }
}

// `loadPackage` only logs a failure.
async function loadPackages(names) {
  let hasFailed = false;
  await pyodide.loadPackage(names, {messageCallback: () => {}, errorCallback: () => hasFailed = true});
  if (hasFailed) throw cannotFetch(TITLES[names[0]] ?? names[0]);
}

async function unpack(name) {
  const content = await new Promise(resolve => {
    deliver = resolve;
    tell("wants", name);
  });
  const text = atob(content), bytes = new Uint8Array(text.length);
  for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
  pyodide.unpackArchive(bytes, "zip", {extractDir: `/site/${name}`});
}

function stream() {
  const decoder = new TextDecoder();
  function write(bytes) {
    if (printed <= MOST_OUTPUT) {
      const text = decoder.decode(bytes.slice(), {stream: true});
      tell("output", text.slice(0, MOST_OUTPUT - printed));
      printed += text.length;
      if (printed > MOST_OUTPUT) tell("output", "\n… The rest of the output is left out.\n");
    }
    return bytes.length;
  }
  return {write, isatty: false};
}

async function start() {
  const first = ["numpy", "lazy-loader"];
  pyodide = await watchingFetches(async () => {
    const unreached = () => Promise.reject(cannotFetch("Python"));
    const {loadPyodide} = await import(`${address}pyodide.mjs`).catch(unreached);
    const createPyodideModule = (await import(`${address}pyodide.asm.mjs`).catch(unreached)).default;
    return loadPyodide({indexURL: address, packages: first, createPyodideModule});
  });
  await loadPackages(first);
  await unpack("package");
  pyodide.setStdout(stream());
  pyodide.setStderr(stream());
  pyodide.setStdin({error: true});
  pyodide.runPython("import sys; sys.path.append('/site/package'); sys.stdout.reconfigure(line_buffering=True)");
  const packages = Object.values(pyodide.lockfile.packages);
  const holders = Object.fromEntries(packages.flatMap(({name, imports}) => imports.map(module => [module, name])));
  calling = pyodide.pyimport("iva_teach.course.in_page.calling");
  calling.start(pyodide.toPy(holders), words => tell("progress", words));
}

async function attempt(name, values) {
  const given = pyodide.toPy(values), result = await calling.call(name, given);
  try {
    return result.toJs({dict_converter: Object.fromEntries, create_pyproxies: false});
  } finally {
    given.destroy();
    result.destroy();
  }
}

async function call(name, values) {
  if (!calling) await start();
  for (const fetched = new Set(); ; tell("restart")) {
    printed = 0;
    tell("progress", "Running…");
    const {needed, error, value} = await attempt(name, values);
    if (!needed) return error ? tell("error", error) : tell("value", value);
    if (fetched.has(needed.name)) throw new Error(`${needed.name} was fetched, but cannot be loaded.`);
    fetched.add(needed.name);
    const isPackage = needed.kind === "package";
    tell("progress", `Fetching ${TITLES[needed.name] ?? (isPackage ? needed.name : "the lesson")}…`);
    await (isPackage ? loadPackages([needed.name]) : unpack(needed.name));
  }
}

function giveUp(error) {
  const message = error.kind ? error.message : `Python stopped unexpectedly: ${String(error.message).slice(-300)}`;
  tell("fatal", {kind: error.kind ?? "crash", message});
}

// When Python itself dies, the call that it was running never settles.
self.onunhandledrejection = ({reason}) => calling && giveUp(reason);

self.onmessage = ({data}) => {
  if ("content" in data) return deliver(data.content);
  address = data.pyodide;
  call(data.name, data.values).catch(giveUp);
};
