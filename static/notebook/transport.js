// In a notebook's widget, the page has no URL. Its requests go to the parent, where widget.js relays them to the kernel.

import { queryAll } from "../lib/dom.js";
import { isInWidget } from "../state/history.js";
import { state } from "../state/store.js";

export function initNotebook() {
  if (!isInWidget()) return;
  state.transport = async (endpoint, query, key, content) => {
    const response = await sendToKernel({
      url: `api/${endpoint}?${query}`,
      key,
      content: await content?.arrayBuffer(),
    });
    return { ...response, body: await response.body.text() };
  };
  state.resolveFileUrl = async (url) => {
    const { status, body } = await sendToKernel({ url });
    if (status === 504) return state.resolveFileUrl(url); // the kernel is still busy
    if (status !== 200) throw new Error(`The kernel answered ${url} with status ${status}.`);
    return URL.createObjectURL(body);
  };
  // There is no link to share, which leaves the Python script.
  Object.assign(queryAll("[name=share-part][value=python]")[0], { checked: true });
}

/** @param {KernelRequest} request @returns {Promise<KernelResponse>} */
const sendToKernel = (request) =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = ({ data }) => {
      port1.close();
      resolve(data);
    };
    parent.postMessage({ type: "forest:request", request }, "*", [port2]);
  });
