// A model that the notebook's user fitted. The page then has nothing that would replace it.

import { getElement, html } from "../lib/dom.js";
import { formatCount } from "../lib/format.js";
import { config, settings } from "../state/store.js";

export function initProvidedModel() {
  const model = config.providedModel;
  if (!model) return;
  document.body.classList.add("provided-model");
  document.body.classList.toggle("other-rows", !model.hasTrainingRows);
  const summary = `Your ${model.name}${settings.trees > 1 ? `, ${formatCount(settings.trees, "tree")}` : ""}`;
  getElement("axes").before(html("p", { id: "model-name" }, summary));
}
