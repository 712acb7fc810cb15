// Messages that float over the page, one per topic.

import { getElement, html } from "./dom.js";

/**
 * Show a message, or without `text`, remove the topic's message.
 * @param {string} topic @param {string} [text] @param {number} [timeoutMs] removes it after this time
 */
export function setNotice(topic, text, timeoutMs) {
  const current = getElement("notices").querySelector(`[data-topic="${topic}"]`);
  if (current?.firstChild?.textContent === text && !timeoutMs) return;
  current?.remove();
  if (!text) return;
  const dismiss = html("button", { class: "quiet", "aria-label": "Dismiss", onclick: () => setNotice(topic) }, "×");
  const notice = getElement("notices").appendChild(html("p", { class: "notice", "data-topic": topic }, text, dismiss));
  if (timeoutMs) setTimeout(() => notice.remove(), timeoutMs);
}
