// The one store: the configuration, the settings, and the state that several modules share.

export const config = /** @type {PageConfig} */ ({});

/** Change it only through `update` or `navigate`. */
export const settings = /** @type {Settings & Record<string, Value>} */ ({});

export const state = {
  /** The part of the URL after "#", which never reaches a server. Drawn points are encoded there. */
  fragment: "",
  prefersDark: false,
  /** Null if the settings give no forest. @type {Result | null} */
  result: null,
  /** @type {Layers} */
  layers: { bayes: null, tree: null, query: null, boxes: null, highlight: null },
  /** Increases with each `layers.query`, so that panels can depend on it. */
  queryVersion: 0,
  /** The plot box as last measured, the data whose tick labels it makes room for, and the aspect ratio (0 for any). */
  plotBox: { width: 0, height: 0, fontSize: 14, aspectRatio: 0, data: /** @type {DataDescription | null} */ (null) },
  /** Whether the main plot shows the current settings and has stopped changing. */
  isPlotIdle: () => false,
  /** Whether the last plot came so quickly that requests for the next ones may overlap. */
  isConnectionFast: false,
  /** Replaces HTTP in an exported site and in a notebook. @type {Transport | null} */
  transport: null,
  /** The URL from which to load one of the page's own files. In a notebook, it is a blob's. */
  resolveFileUrl: async (/** @type {string} */ url) => url,
  /** The data for dataset=drawn and dataset=file. @type {Record<string, Upload | undefined>} */
  uploads: {},
  /** The files in the browser's store or opened in this page, by fingerprint. @type {Map<string, FileEntry>} */
  fileEntries: new Map(),
  /** The files whose content this page holds, by fingerprint. @type {Map<string, OpenFile>} */
  openFiles: new Map(),
  /** Empty until the course is loaded. @type {Lesson[]} */
  lessons: [],
  editor: {
    /** It outlasts a change of data set, so that the user can return to it. @type {Drawing | null} */
    drawing: null,
    /** The fragment that encodes `drawing`; null while other data is shown. @type {string | null} */
    fragment: null,
    /** @type {Record<"undo" | "redo", Drawing[]>} */
    stacks: { undo: [], redo: [] },
    tool: "add",
    classIndex: 0,
  },
};

/**
 * "change" is for anything that a view may depend on, "settings" follows it after `update`, and "result" and
 * "layers" are for those members of `state`.
 * @type {Record<"change" | "settings" | "result" | "layers", (() => void)[]>}
 */
const listeners = { change: [], settings: [], result: [], layers: [] };

export const NO_LESSON = { lesson: "", step: 1, scene: "" };

/** False where a notebook shows a fitted model on other rows than its training set. */
export const hasTrainingRows = () => config.providedModel?.hasTrainingRows ?? true;

export const getRowNoun = () => (hasTrainingRows() ? "training row" : "row");

/** @param {PageConfig} pageConfig */
export function initStore(pageConfig) {
  Object.assign(config, pageConfig);
  for (const [name, value] of Object.entries(config.providedModel?.defaults ?? {}))
    config.settings[name].default = value;
  Object.assign(settings, getDefaults());
}

/** @param {keyof typeof listeners} event @param {() => void} listener */
export function addListener(event, listener) {
  listeners[event].push(listener);
}

/** @param {keyof typeof listeners} event */
export function emit(event) {
  for (const listener of listeners[event]) listener();
}

/** Call `listener` now, and after every change. @param {() => void} listener */
export function subscribe(listener) {
  addListener("change", listener);
  listener();
}

/** Announce a change that is not a setting, such as the window's size. */
export const emitChange = () => emit("change");

/** @param {Params} changes */
export function update(changes, fragment = state.fragment) {
  Object.assign(settings, changes);
  state.fragment = fragment;
  emit("change"); // first, so that the request for the plot is sent before the URL is written
  emit("settings");
}

/** @param {Result | null} result */
export function setResult(result) {
  state.result = result;
  emit("result");
}

/** @param {Partial<Layers>} changes */
export function setLayers(changes) {
  Object.assign(state.layers, changes);
  emit("layers");
}

/** A memo of `listNames`, which runs dozens of times per change. @type {Record<string, string[]>} */
const namesBySelectors = {};

/** The names of whole parts ("data", "forest") and of single settings. @param {string[]} selectors */
function listNames(selectors) {
  const isSelected = (/** @type {string} */ name) =>
    selectors.includes(config.settings[name].part) || selectors.includes(name);
  namesBySelectors[String(selectors)] ??= Object.keys(config.settings).filter(isSelected);
  return namesBySelectors[String(selectors)];
}

/** The defaults of the given parts, or of every setting that a link can hold. @param {string[]} parts */
export const getDefaults = (...parts) =>
  Object.fromEntries(
    listNames(parts.length ? parts : ["data", "forest", "view", "page"]).map((name) => [
      name,
      config.settings[name].default,
    ]),
  );

/** The current values of whole parts and of single settings. @param {string[]} selectors */
export const pickSettings = (...selectors) =>
  Object.fromEntries(listNames(selectors).map((name) => [name, settings[name]]));
