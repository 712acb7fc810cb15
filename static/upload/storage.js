// The user's files, stored in IndexedDB under their fingerprints. The names of the database, the store and
// its fields are in visitors' browsers, and never change.
// Each file's name and data settings are also in localStorage, so that listing the files loads none of them.
// Every function here rejects where the browser allows no storage, as in a sandboxed frame.

const DATABASE_NAME = "forest-playground";
const ENTRY_PREFIX = "forest-playground:file:";

/**
 * Resolves to the result of the request that `operate` returns.
 * @template Output
 * @param {(files: IDBObjectStore) => IDBRequest<Output>} operate @returns {Promise<Output>}
 */
const runTransaction = (operate) =>
  new Promise((resolve, reject) => {
    const opening = indexedDB.open(DATABASE_NAME, 1);
    opening.onupgradeneeded = () =>
      opening.result.createObjectStore("files", { keyPath: "fingerprint" }).createIndex("kept", "kept");
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
      const transaction = opening.result.transaction("files", "readwrite");
      const request = operate(transaction.objectStore("files"));
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
      opening.result.close();
    };
  });

/** @param {OpenFile} file */
export async function saveFile({ fingerprint, name, upload }) {
  const bytes = await upload.content.arrayBuffer();
  await runTransaction((files) => files.put({ fingerprint, name, bytes, kept: Date.now() }));
}

/** @param {FileEntry} entry */
export const saveEntry = async (entry) => localStorage.setItem(ENTRY_PREFIX + entry.fingerprint, JSON.stringify(entry));

/** A file that was stored without an entry has the default data settings. @param {string} fingerprint @returns {Promise<FileEntry>} */
const loadEntry = async (fingerprint) =>
  JSON.parse(localStorage.getItem(ENTRY_PREFIX + fingerprint) ?? "null") ?? {
    fingerprint,
    name: (await loadFile(fingerprint))?.name,
    dataSettings: {},
  };

export async function listFiles() {
  // In a sandboxed frame, Chromium reports an error from `databases` as uncaught even if it is caught.
  if (window.origin === "null") return [];
  // Opening the database would create it, and a visit alone must store nothing.
  if (!(await indexedDB.databases()).some(({ name }) => name === DATABASE_NAME)) return [];
  const fingerprints = await runTransaction((files) => files.getAllKeys());
  return Promise.all(fingerprints.map((fingerprint) => loadEntry(String(fingerprint))));
}

/** @param {string} fingerprint @returns {Promise<StoredFile | undefined>} */
export const loadFile = (fingerprint) => runTransaction((files) => files.get(fingerprint));

/** @param {string} fingerprint */
export async function deleteFile(fingerprint) {
  localStorage.removeItem(ENTRY_PREFIX + fingerprint);
  await runTransaction((files) => files.delete(fingerprint));
}
