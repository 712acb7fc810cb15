// Receiving a file by drop, file picker or paste. What is on screen stays until its preview is accepted.

import { computeFingerprint } from "../lib/checksum.js";
import { getElement, onClick } from "../lib/dom.js";
import { setNotice } from "../lib/notices.js";
import { config, pickSettings, settings, state } from "../state/store.js";
import { isControlAllowed } from "../state/visibility.js";
import { getLinkedFingerprint, openFile, showFile } from "./file.js";

/** @typedef {import("./preview.js").OpenPreview} OpenPreview */

/** A link that hides the way back to other data accepts no files. */
const acceptsFiles = () => isControlAllowed("own_data") || settings.dataset === "file";

/** @param {DragEvent} event */
const isFileDrag = ({ dataTransfer }) => acceptsFiles() && Boolean(dataTransfer?.types.includes("Files"));

/** @param {OpenPreview} openPreview */
export function initFileInput(openPreview) {
  const input = /** @type {HTMLInputElement} */ (getElement("file-input"));
  const hint = getElement("drop-hint");

  onClick("open-file", () => input.click());
  input.addEventListener("change", () => {
    if (input.files?.length) readFile(input.files[0], openPreview);
    input.value = ""; // so that the same file can be selected again once it is corrected
  });
  addEventListener("dragover", (event) => {
    if (!isFileDrag(event)) return;
    event.preventDefault();
    hint.hidden = false;
  });
  addEventListener("dragleave", () => hint.toggleAttribute("hidden", true));
  addEventListener("drop", (event) => {
    hint.hidden = true;
    const [first, second] = event.dataTransfer?.files ?? [];
    if (!isFileDrag(event) || !first) return;
    event.preventDefault();
    if (second) setNotice("file", "Drop one file at a time.");
    else readFile(first, openPreview);
  });
  addEventListener("paste", (event) => {
    const { target, clipboardData } = event;
    if (!acceptsFiles() || !clipboardData) return;
    // A spreadsheet copies its cells both as text and as an image.
    const text = clipboardData.getData("text/plain");
    const isTable = /[\r\n]/.test(text.trim());
    if (target instanceof Element && target.closest(isTable ? "textarea" : "textarea, [type=text], [type=number]"))
      return;
    event.preventDefault();
    if (isTable) readFile(new File([text], "Pasted table"), openPreview);
    else if (clipboardData.files.length) readFile(clipboardData.files[0], openPreview);
    else setNotice("file", "To paste a table, copy several rows of it.");
  });
}

/** @param {File} source @param {OpenPreview} openPreview */
async function readFile(source, openPreview) {
  const { name, size } = source;
  const onError = (/** @type {string} */ message) => setNotice("file", `Could not open ${name}. ${message}`);
  if (size > config.maxFileBytes) {
    return onError(`The file is larger than ${config.maxFileBytes / 2 ** 20} MB, which is the limit. Keep fewer rows.`);
  }
  const bytes = await source.arrayBuffer().catch(() => null);
  if (!bytes) return onError("It is a folder, or cannot be read.");
  if (!bytes.byteLength) return onError("The file is empty.");
  const file = openFile({ name, bytes, fingerprint: computeFingerprint(new Uint8Array(bytes)) });
  // The file that a link was made from takes the link's settings.
  if (file.fingerprint === getLinkedFingerprint()) return showFile(file, pickSettings("data", "view"));
  setNotice("file", `Reading ${name}…`);
  const onAccept = (/** @type {Params} */ dataSettings) => showFile(file, dataSettings);
  const dataSettings = { ...state.fileEntries.get(file.fingerprint)?.dataSettings, dataset: "file" };
  await openPreview({ title: name, dataSettings, upload: file.upload, onAccept, onError });
}
