// Runs our Python under Pyodide, off the page's thread. This is the worker's entry point: each request gets one reply.

const PACKAGE_NEEDED = 424;

/** @param {Response} response */
async function readBytes(response) {
  if (!response.ok) throw new Error(`${response.url.split("/").at(-1)} answered ${response.status}`);
  return response.arrayBuffer();
}

/** @param {string} url */
const fetchBytes = (url) => fetch(url).then(readBytes);

/** @param {Pyodide} pyodide @param {ArrayBuffer} archive */
function installArchive(pyodide, archive) {
  pyodide.unpackArchive(archive, "zip", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });
  pyodide.runPython("import importlib; importlib.invalidate_caches()");
}

/** @param {string} runtimeUrl @returns {Promise<Pyodide>} */
async function loadPython(runtimeUrl) {
  const [{ loadPyodide }, { default: createPyodideModule }] = await Promise.all([
    import(`${runtimeUrl}pyodide.js`),
    import(`${runtimeUrl}pyodide.asm.js`),
  ]);
  return new Promise((resolve, reject) => {
    // Pyodide would wait for ever if this failed, as it does when a file server gives .wasm the wrong type.
    WebAssembly.instantiateStreaming = async (response, imports) => {
      try {
        return await WebAssembly.instantiate(await readBytes(await response), imports);
      } catch (error) {
        reject(error);
        throw error;
      }
    };
    loadPyodide({ indexURL: runtimeUrl, createPyodideModule }).then(resolve, reject);
  });
}

/** @param {string} runtimeUrl */
async function startRuntime(runtimeUrl) {
  const [pyodide, packages] = await Promise.all([loadPython(runtimeUrl), fetchBytes(`${runtimeUrl}packages.zip`)]);
  installArchive(pyodide, packages);
  return { pyodide, bridge: pyodide.pyimport("forest.export.bridge.Bridge")(), tableNames: new Set() };
}

/** @type {ReturnType<typeof startRuntime> | undefined} */
let runtime;

/** @param {WorkerRequest} request @param {string[]} installed @returns {Promise<Reply>} */
async function computeReply(request, installed = []) {
  const { runtimeUrl, endpoint, query, key = "", content, table } = request;
  runtime ??= startRuntime(runtimeUrl);
  const { pyodide, bridge, tableNames } = await runtime;
  if (table && !tableNames.has(table.name)) {
    const tableBytes = pyodide.toPy(new Uint8Array(await fetchBytes(table.url)));
    bridge.add_table(table.name, table.fileName, tableBytes);
    tableBytes.destroy();
    tableNames.add(table.name);
  }
  const bytes = pyodide.toPy(new Uint8Array(content ? await content.arrayBuffer() : new ArrayBuffer(0)));
  const result = bridge.handle_request(endpoint, query, key, bytes);
  const [status, body] = /** @type {[number, string]} */ ([...result]);
  for (const proxy of [result, bytes]) proxy.destroy();
  if (status !== PACKAGE_NEEDED) return { status, body };
  if (installed.includes(body)) throw new Error(`${body} is missing`);
  installArchive(pyodide, await fetchBytes(`${runtimeUrl}${body}.zip`));
  return computeReply(request, [...installed, body]);
}

addEventListener("message", async ({ data }) => {
  try {
    postMessage(await computeReply(data));
  } catch (error) {
    console.error(error);
    const summary = await runtime?.then(
      () => "Python could not finish that",
      () => "Python could not start",
    );
    // A traceback ends with its cause.
    const cause = /** @type {Error} */ (error).message?.trim().split("\n").at(-1) ?? "no reason given";
    postMessage({
      status: 500,
      body: JSON.stringify({ error: `${summary} (${cause}). Reload the page to try again.` }),
    });
  }
});
