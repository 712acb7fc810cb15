// The Share dialog: a link and an embed, or a Python script.

import { subscribePanel } from "../api/subscriptions.js";
import { getElement, html, onClick, queryAll, setChildren, setText } from "../lib/dom.js";
import { emitChange, pickSettings, settings, subscribe } from "../state/store.js";
import { initEmbedComposer } from "./composer.js";
import { buildSharedUrl, listCaveats } from "./url.js";

/** @param {string} id */
const getTextArea = (id) => /** @type {HTMLTextAreaElement} */ (getElement(id));

/** @param {string} name */
const getRadioValue = (name) => /** @type {HTMLInputElement} */ (queryAll(`[name=${name}]:checked`)[0]).value;

export function initShareDialog() {
  const dialog = /** @type {HTMLDialogElement} */ (getElement("share-dialog"));
  const composer = initEmbedComposer();
  let openSection = "";

  onClick("share", () => {
    dialog.showModal();
    emitChange();
  });
  onClick("share-close", () => dialog.close());
  dialog.addEventListener("close", emitChange);
  dialog.addEventListener("change", emitChange);
  for (const button of queryAll("[data-copies]", dialog)) initCopyButton(button);

  subscribe(() => {
    const section = dialog.open ? getRadioValue("share-part") : "";
    if (section) {
      getTextArea("share-link").value = buildSharedUrl();
      setText("share-caveats", section === "python" ? "" : listCaveats().join(" "));
      getElement("share-drawing").hidden = settings.dataset !== "drawn";
    }
    if (section === openSection) return;
    openSection = section;
    for (const element of queryAll("[data-part]", dialog)) element.hidden = element.dataset.part !== section;
    setText("share-status", "");
    if (section === "embed") composer.start();
    else composer.stop();
  });
  subscribePanel({
    element: getElement("share-python"),
    getParams: () =>
      openSection === "python" ? { ...pickSettings("data", "forest"), _library: getRadioValue("share-library") } : null,
    load: renderScript,
  });
}

/** @param {Fetcher} fetchJson @param {Params} params */
async function renderScript(fetchJson, { _library }) {
  getTextArea("share-script").value = "";
  const script = (await fetchJson("script"))[_library === "forest" ? "forest" : "sklearn"];
  getTextArea("share-script").value = script;
  const summary =
    _library === "forest"
      ? "It prints exactly the scores on this page."
      : "The same rows and settings, with other random numbers.";
  const [instruction, command] = getInstallInstruction(script);
  setChildren(getElement("share-needs"), `${summary} ${instruction} `, html("code", {}, command));
}

/** The sentence and the command that install the imports of `script`. @param {string} script */
function getInstallInstruction(script) {
  if (!/^from forest/m.test(script)) return ["It needs only scikit-learn:", "pip install scikit-learn"];
  const instruction = "To install what it imports, run this in a copy of Forest Playground's source code:";
  return [instruction, /^from sklearn/m.test(script) ? 'pip install ".[rivals]"' : "pip install ."];
}

/** @param {HTMLElement} button */
function initCopyButton(button) {
  const label = button.textContent;
  button.addEventListener("click", () => {
    const source = getTextArea(button.dataset.copies ?? "");
    if (!source.value) return;
    source.focus();
    source.select();
    // navigator.clipboard is unavailable on plain HTTP, as in a classroom.
    const isCopied = document.execCommand("copy");
    setText("share-status", isCopied ? "Copied." : "The text is selected. Press Ctrl+C to copy it.");
    getElement("share-status").classList.toggle("visually-hidden", isCopied);
    if (!isCopied) return;
    source.setSelectionRange(0, 0);
    button.focus();
    button.textContent = "Copied";
    setTimeout(() => {
      button.textContent = label;
      setText("share-status", "");
    }, 1500);
  });
}
