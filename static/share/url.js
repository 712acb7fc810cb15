// The URL that others should get, and its limitations.

import { buildUrl } from "../state/history.js";
import { config, settings } from "../state/store.js";

const isLoopback = () => /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/.test(location.hostname);

/** The page's URL, at the LAN address if only that would work for others. @param {Params} changes */
export function buildSharedUrl(changes = {}) {
  const { search, hash, href } = new URL(buildUrl(changes));
  return isLoopback() && config.lanShare ? config.lanShare.url + search + hash : href;
}

export function listCaveats() {
  const notes = [];
  if (settings.dataset === "file") notes.push("Your file is not in the link: others will need their own copy of it.");
  if (config.lanShare) notes.push("This address works on this network only, while the server runs.");
  else if (isLoopback()) {
    notes.push(
      "This address works on this machine only. For a room, run “forest serve --share”; for a website, “forest export”.",
    );
  }
  if (location.protocol === "http:" && (config.lanShare || !isLoopback())) {
    notes.push("An HTTPS page cannot frame a plain HTTP address.");
  }
  return notes;
}
