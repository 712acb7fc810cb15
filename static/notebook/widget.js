// The anywidget module. It runs in the notebook's page, and relays the requests of the playground's frame to the kernel.
// It is sent as text, so it imports nothing. forest/interactive/widget.py is the other end.

const CHUNK_BYTES = 4 * 2 ** 20; // Jupyter closes its WebSocket on a message of over 10 MB
const NOTICE_DELAY_MS = 2500;
const TIMEOUT_MS = 180_000; // a message is lost if the WebSocket reconnects meanwhile
const WAITING_NOTICE = "Waiting for the kernel. If it was restarted, run this cell again.";
const NOTICE_STYLE =
  "position: absolute; inset: 8px 0 auto; width: fit-content; margin: auto; padding: 8px 14px; " +
  "border-radius: 8px; background: #26302c; color: #fff; font: 14px system-ui, sans-serif";

/** @param {{ model: WidgetModel, el: HTMLElement }} view */
function render({ model, el }) {
  const frame = Object.assign(document.createElement("iframe"), { title: "Forest Playground" });
  // Without allow-same-origin, the page has no access to Jupyter's API, cookies or storage.
  frame.setAttribute("sandbox", "allow-scripts allow-downloads");
  frame.style.cssText = `display: block; width: 100%; height: ${model.get("height")}px; border: 0`;
  const notice = Object.assign(document.createElement("div"), { role: "status", hidden: true });
  notice.style.cssText = NOTICE_STYLE;
  const container = el.appendChild(document.createElement("div"));
  container.style.position = "relative";
  container.append(frame, notice);

  const client = createKernelClient(model, (isWaiting) =>
    Object.assign(notice, { hidden: !isWaiting, textContent: isWaiting ? WAITING_NOTICE : "" }),
  );
  /** @param {MessageEvent} event */
  async function relayRequest({ source, data, ports }) {
    if (source !== frame.contentWindow || data?.type !== "forest:request") return;
    ports[0].postMessage(await client.send(data.request));
  }
  async function loadPage() {
    const { status, body } = await client.send({ url: "" });
    if (status === 200) frame.srcdoc = await body.text();
    else if (status === 504) loadPage();
    else Object.assign(notice, { hidden: false, textContent: "The playground did not load. Run this cell again." });
  }

  addEventListener("message", relayRequest);
  loadPage();
  return () => {
    removeEventListener("message", relayRequest);
    client.close();
  };
}

/** @param {WidgetModel} model @param {(isWaiting: boolean) => void} onWaiting */
function createKernelClient(model, onWaiting) {
  /** @type {Map<string, { resolve: (response: KernelResponse) => void, timers: number[] }>} */
  const pending = new Map();

  /** @param {KernelMessage} message @param {BlobPart[]} buffers */
  async function handleMessage({ id, status, isGzipped, retryAfter, serverMs }, buffers) {
    const request = pending.get(id);
    if (!request) return; // every view of the widget, in any browser tab, receives every response
    pending.delete(id);
    request.timers.forEach(clearTimeout);
    if (status !== 504) onWaiting(false);
    const stream = new Blob(buffers).stream();
    const body = await new Response(isGzipped ? stream.pipeThrough(new DecompressionStream("gzip")) : stream).blob();
    request.resolve({ status, body, retryAfter, serverMs: serverMs ?? undefined });
  }

  /** @param {KernelRequest} request @returns {Promise<KernelResponse>} */
  const send = ({ url, key, content = new ArrayBuffer(0) }) =>
    new Promise((resolve) => {
      const id = crypto.getRandomValues(new Uint32Array(3)).join("-");
      const timers = [
        setTimeout(() => onWaiting(true), NOTICE_DELAY_MS),
        setTimeout(() => handleMessage({ id, status: 504 }, []), TIMEOUT_MS),
      ];
      pending.set(id, { resolve, timers });
      for (let start = 0; start === 0 || start < content.byteLength; start += CHUNK_BYTES) {
        const isLast = start + CHUNK_BYTES >= content.byteLength;
        const buffers = content.byteLength ? [content.slice(start, start + CHUNK_BYTES)] : [];
        model.send({ id, url, key, isLast }, undefined, buffers);
      }
    });

  model.on("msg:custom", handleMessage);
  return {
    send,
    close() {
      model.off("msg:custom", handleMessage);
      for (const { timers } of pending.values()) timers.forEach(clearTimeout);
    },
  };
}

export default { render };
