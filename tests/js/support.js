import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { initStore } from "../../static/state/store.js";

export const ROOT = new URL("../../", import.meta.url);

export const readText = (path) => readFileSync(new URL(path, ROOT), "utf-8");

/** Initialize the store with the configuration of the real page. */
export function loadPageConfig() {
  const code = "from forest.frontend.page import render_page; print(render_page())";
  const page = execFileSync(".venv/bin/python", ["-X", "utf8", "-c", code], { cwd: ROOT, encoding: "utf-8" });
  initStore(JSON.parse(page.match(/id="config">(.*?)<\/script>/)[1]));
}
