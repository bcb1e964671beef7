// Starts Pyodide in a worker, with numpy and the book imported.
//
// That takes seconds, so it is done once in each browser. Every later interpreter starts from a
// snapshot of the first one's memory, which was taken before it had answered any call.

const NOWHERE = `${location.origin}/pyodide/`; // where Pyodide believes its files to be
const BOOK = "/book";
const PREPARE = `
import gc, sys
gc.disable()
sys.path.append("${BOOK}")
__import__("_runtime.worker").worker.prepare()`;

/** Each [path, bytes] of a zip that the build made, in which nothing is compressed. */
function* entries(zip) {
  const view = new DataView(zip);
  const FILE_HEADER = 0x04034b50;
  for (let at = 0; view.getUint32(at, true) === FILE_HEADER; ) {
    const [size, nameLength] = [view.getUint32(at + 18, true), view.getUint16(at + 26, true)];
    const path = new TextDecoder().decode(new Uint8Array(zip, at + 30, nameLength));
    at += 30 + nameLength;
    yield [path, new Uint8Array(zip, at, size)];
    at += size;
  }
}

/**
 * A snapshot holds neither files nor compiled code, only the addresses of that code. So numpy's
 * libraries are linked before Python starts, which puts them in the same place every time.
 */
function install(runtime, zips) {
  for (const [name, bytes] of zips.flatMap((zip) => [...entries(zip)])) {
    const path = `${BOOK}/${name}`;
    runtime.FS.mkdirTree(runtime.PATH.dirname(path));
    runtime.FS.writeFile(path, bytes, { canOwn: true });
    if (path.endsWith(".so")) runtime.loadDynamicLibrary(path, { nodelete: true }, {});
  }
}

/** Pyodide, from the blobs that downloadPython() gives. `keep(name, bytes)` stores a new snapshot. */
export async function boot(files, keep) {
  const typed = (name, type) => new Blob([files[name]], { type });
  const module = (name) => import(URL.createObjectURL(typed(name, "text/javascript")));
  // Pyodide fetches its own files, and the page already has them.
  globalThis.fetch = async (url) =>
    new Response(typed(String(url).split("/").pop(), "application/wasm"));
  const [{ loadPyodide }, { default: createRuntime }, lockFileContents, snapshot, ...zips] =
    await Promise.all([
      module("pyodide.mjs"),
      module("pyodide.asm.mjs"),
      files["pyodide-lock.json"].text(),
      files.snapshot?.arrayBuffer(),
      files["packages.zip"].arrayBuffer(),
      files["book.zip"].arrayBuffer(),
    ]);
  const pyodide = await loadPyodide({
    async createPyodideModule(settings) {
      settings.onRuntimeInitialized = () => install(settings, zips);
      const runtime = await createRuntime(settings);
      if (snapshot) runtime.growMemory(snapshot.byteLength);
      return runtime;
    },
    _loadSnapshot: snapshot,
    _makeSnapshot: !snapshot,
    indexURL: NOWHERE,
    lockFileContents,
    stdin: () => null,
    stdout: () => {},
    stderr: () => {},
  });
  if (!snapshot) {
    pyodide.runPython(PREPARE);
    keep("snapshot", pyodide.makeMemorySnapshot());
  }
  return pyodide;
}
