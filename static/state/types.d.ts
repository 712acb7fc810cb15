// The page's own types. Those that Python sends are generated in api/types.d.ts.

/** x min, x max, y min, y max */
type Bounds = [number, number, number, number];
type Value = string | number | boolean | null;
type Params = Record<string, Value | undefined>;

interface Position {
  x: number;
  y: number;
}

interface Size {
  width: number;
  height: number;
}

/** The forest on the screen, and the settings that it was requested with. */
interface Result {
  response: ForestResponse;
  data: DataDescription;
  settings: Settings;
}

/** What the panels add to the main plot. */
interface Layers {
  bayes: BayesResponse | null;
  /** One tree in place of the forest. `params` select it in a request. */
  tree: (TreeResponse & { name: string; title: string; params: Params }) | null;
  query: SpotResponse | null;
  /** The selected node's rectangles. */
  boxes: Bounds[] | null;
  /** The points in the selected cell of the confusion matrix. */
  highlight: { markers: MarkerList; isTest: boolean; caption: string } | null;
}

interface DrawnPoint extends Position {
  label: number;
}

/** Immutable, so that the undo stack can keep earlier ones. */
interface Drawing {
  bounds: Bounds;
  classes: string[];
  points: DrawnPoint[];
}

/** A user's file or drawing, and the secret under which a server may cache it in memory. */
interface Upload {
  key: string;
  content: Blob;
  isSent?: boolean;
}

/** A user's file, as the browser stores it. */
interface StoredFile {
  fingerprint: string;
  name: string;
  bytes: ArrayBuffer;
}

interface FileEntry {
  fingerprint: string;
  name: string;
  dataSettings: Params;
}

interface OpenFile {
  fingerprint: string;
  name: string;
  upload: Upload;
  /** Whether the browser's store has it, so that the page can release its content. */
  isStored?: boolean;
}

interface Reply {
  status: number;
  body: string;
  retryAfter?: number;
  serverMs?: number;
}

type Transport = (
  endpoint: string,
  query: string,
  key?: string,
  content?: Blob,
  signal?: AbortSignal,
) => Promise<Reply>;

/** Fetches an endpoint with a subscription's current parameters, and any others. */
type Fetcher = <Name extends keyof Responses>(endpoint: Name, extra?: Params) => Promise<Responses[Name]>;

/** The part of plotly.js that the page calls. */
declare const Plotly: {
  newPlot(
    plot: HTMLElement,
    traces: never[],
    layout: object,
    options: object,
  ): Promise<{ on(event: string, listener: (change: Record<string, number>) => void): void }>;
  react(
    plot: HTMLElement,
    figure: object,
  ): Promise<{ on(event: "plotly_click", listener: (click: { points: Position[] }) => void): void }>;
  relayout(plot: HTMLElement, change: object): Promise<unknown>;
  toImage(figure: object, options: object): Promise<string>;
};
