// The file in use. A link names it by its fingerprint, so it never opens on another one.

import { createUpload } from "../api/client.js";
import { getElement, html } from "../lib/dom.js";
import { setNotice } from "../lib/notices.js";
import { getPlotBox } from "../plot/geometry.js";
import { selectDataset } from "../state/selection.js";
import { config, emitChange, NO_LESSON, pickSettings, settings, state, subscribe } from "../state/store.js";
import { deleteFile, listFiles, loadFile, saveEntry, saveFile } from "./storage.js";

/** @returns {Promise<void>} resolves once the link's file has been found, or is known to be absent */
export function initLinkedFile() {
  const absentMessage = getPlotBox().appendChild(
    html(
      "div",
      { id: "file-absent", role: "alert", hidden: true },
      html("p", {}, html("b", {}, "This link was made from a file, and the file is not in it.")),
      html("p", {}, "Ask its author for the file, then open it or drop it here to see the same plot."),
      html("button", { class: "primary", onclick: () => getElement("file-input").click() }, "Choose the file"),
    ),
  );
  /** The open file, else the fingerprint being looked up, else null. @type {OpenFile | string | null} */
  let current = null;
  let lookup = Promise.resolve();

  /** @param {string} fingerprint */
  async function lookUpFile(fingerprint) {
    const loading = config.providedFileUrl && !fingerprint ? fetchFile(config.providedFileUrl) : loadFile(fingerprint);
    const file = await loading.catch(() => undefined);
    if (getLinkedFingerprint() !== fingerprint || getCurrentFile()) return;
    if (file) state.openFiles.set(fingerprint, { ...openFile(file), isStored: Boolean(fingerprint) });
    absentMessage.hidden = Boolean(file);
    emitChange();
  }

  subscribe(() => {
    const [fingerprint, file] = [getLinkedFingerprint(), getCurrentFile()];
    if (file) {
      recordDataSettings(file);
      releaseOtherFiles(file);
    }
    if ((file ?? fingerprint) === current) return;
    current = file ?? fingerprint;
    absentMessage.hidden = true;
    getPlotBox().classList.toggle("no-file", fingerprint !== null && !file);
    if (fingerprint === null) return;
    // Until the right file is found, requests carry no data rather than the previous file.
    state.uploads.file = file?.upload ?? createUpload(new Blob());
    if (!file) lookup = lookUpFile(fingerprint);
  });
  listFiles().then(
    (entries) => {
      state.fileEntries = new Map([...entries.map(toMapEntry), ...state.fileEntries]);
      emitChange();
    },
    () => {}, // without storage, there is nothing to list
  );
  return lookup;
}

/** @param {FileEntry} entry @returns {[string, FileEntry]} */
const toMapEntry = (entry) => [entry.fingerprint, entry];

/** @param {OpenFile} file */
function recordDataSettings({ fingerprint, name }) {
  const entry = { fingerprint, name, dataSettings: pickSettings("data") };
  if (JSON.stringify(entry) === JSON.stringify(state.fileEntries.get(fingerprint))) return;
  state.fileEntries.set(fingerprint, entry);
  if (fingerprint) saveEntry(entry).catch(() => {}); // `showFile` reports the lack of storage
}

/** A stored file is loaded again when it is selected. Any other has no second copy. @param {OpenFile} currentFile */
function releaseOtherFiles(currentFile) {
  for (const [fingerprint, file] of state.openFiles) {
    if (file.isStored && file !== currentFile) state.openFiles.delete(fingerprint);
  }
}

/** The fingerprint in the link, or null if the data set is not a file. */
export const getLinkedFingerprint = () =>
  settings.dataset === "file" ? (new URLSearchParams(state.fragment).get("file") ?? "") : null;

/** The file that the link names, if this browser has it. */
export function getCurrentFile() {
  const fingerprint = getLinkedFingerprint();
  return fingerprint === null ? null : (state.openFiles.get(fingerprint) ?? null);
}

/** @param {StoredFile} file @returns {OpenFile} */
export const openFile = ({ bytes, ...file }) => ({ ...file, upload: createUpload(new Blob([bytes])) });

/** @param {string} fingerprint of a listed or open file @param {Params} dataSettings */
export function selectFile(fingerprint, dataSettings = state.fileEntries.get(fingerprint)?.dataSettings ?? {}) {
  setNotice("file");
  // A lesson's text and its few controls are about other data.
  const leaveLesson = settings.lesson ? { ...NO_LESSON, controls: "", panels: "" } : {};
  selectDataset("file", { ...dataSettings, ...leaveLesson }, `file=${fingerprint}`);
}

/** Select a newly read file, and store it. @param {OpenFile} file @param {Params} dataSettings */
export async function showFile(file, dataSettings) {
  state.openFiles.set(file.fingerprint, file);
  selectFile(file.fingerprint, dataSettings);
  try {
    await saveFile(file);
    file.isStored = true;
  } catch {
    setNotice("file", "This browser cannot keep the file, so a reload will ask for it again.");
  }
}

export async function removeCurrentFile() {
  const file = getCurrentFile();
  if (!file) return;
  state.openFiles.delete(file.fingerprint);
  state.fileEntries.delete(file.fingerprint);
  await deleteFile(file.fingerprint).catch(() => {}); // without storage, it was never saved
  selectDataset(String(config.settings.dataset.default));
}

/** A notebook's table. Its links need no fingerprint, and without one it is never stored. @param {string} url */
async function fetchFile(url) {
  const response = await fetch(await state.resolveFileUrl(url));
  return response.ok ? { name: url, fingerprint: "", bytes: await response.arrayBuffer() } : undefined;
}
