/** What the page posts to its worker. */
interface WorkerRequest {
  runtimeUrl: string;
  endpoint: string;
  query: string;
  key?: string;
  content?: Blob;
  /** The published table that `query` names, with an absolute URL. */
  table?: TableFile & { name: string };
}

/** The part of Pyodide that the worker calls. */
interface Pyodide {
  unpackArchive(archive: ArrayBuffer, format: string, options: { extractDir: string }): void;
  runPython(code: string): string;
  toPy(bytes: Uint8Array): { destroy(): void };
  pyimport(name: string): () => Bridge;
}

/** forest/export/bridge.py */
interface Bridge {
  add_table(name: string, fileName: string, content: unknown): void;
  handle_request(...values: unknown[]): Iterable<number | string> & { destroy(): void };
}
