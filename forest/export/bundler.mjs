// Runs bundler.py under Pyodide, with the current directory as /build.

import { loadPyodide } from "./pyodide.mjs";

try {
  const pyodide = await loadPyodide();
  pyodide.mountNodeFS("/build", process.cwd());
  pyodide.runPython("import runpy; runpy.run_path('/build/bundler.py', run_name='__main__')");
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
