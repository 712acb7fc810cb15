// The dialog with the URL and QR code that `forest serve --share` adds to the page.

import { getElement, onClick } from "../lib/dom.js";
import { config } from "../state/store.js";

export function initLanShare() {
  if (!config.lanShare) return;
  const dialog = /** @type {HTMLDialogElement} */ (getElement("lan-dialog"));
  onClick("lan-open", () => dialog.showModal());
  onClick("lan-close", () => dialog.close());
}
