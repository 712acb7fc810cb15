/** An HTTP request that travels over the notebook's channel. With a `key`, it is a POST. */
interface KernelRequest {
  url: string;
  key?: string;
  content?: ArrayBuffer;
}

interface KernelResponse {
  status: number;
  body: Blob;
  retryAfter?: number;
  serverMs?: number;
}

/** A response as the kernel sends it. Its body is the message's buffer. */
interface KernelMessage {
  id: string;
  status: number;
  isGzipped?: boolean;
  retryAfter?: number;
  serverMs?: number | null;
}

/** The part of anywidget's model that the widget calls. */
interface WidgetModel {
  get(name: "height"): number;
  send(content: object, callbacks: undefined, buffers: ArrayBuffer[]): void;
  on(event: "msg:custom", listener: (message: KernelMessage, buffers: BlobPart[]) => void): void;
  off(event: "msg:custom", listener: (message: KernelMessage, buffers: BlobPart[]) => void): void;
}
