// A form in which to describe a custom sample, and the trees' votes on it.

import { createVoteView } from "../charts/votes.js";
import { getElement, html, queryAll, setChildren } from "../lib/dom.js";
import { formatQuery } from "../state/query.js";
import { getQueryParams, hasCustomSample } from "../state/selection.js";
import { pickSettings, settings, update } from "../state/store.js";
import { initPanel } from "./panel.js";

export function initCustomSample() {
  const form = getElement("case-fields");
  const showVotes = createVoteView(getElement("case-votes"));
  /** @type {FormResponse} */
  let description = { fields: [], case_values: [], case_indices: [] };
  let renderedQuery = "";

  /** Columns without a field keep their values, for when the forest is trained on them again. */
  function readForm() {
    const values = [...description.case_values];
    /** @type {HTMLInputElement[]} */ (queryAll("input, select", form)).forEach(({ value }, index) => {
      values[description.case_indices[index]] = value === "" ? null : Number(value);
    });
    return values.join(",");
  }

  // A single blank would mean that there is no custom sample.
  form.addEventListener("input", () => update({ case: readForm() || settings.case, point: null, spot: "" }));
  initPanel(
    "case",
    () => ({ ...pickSettings("data", "forest", "row"), ...getQueryParams(), _tree: settings.tree }),
    async (fetchJson, data, width) => {
      const isTyping = form.matches(":focus-within") && settings.case === readForm() && hasCustomSample();
      const dataQuery = formatQuery(pickSettings("data"));
      if (!isTyping || dataQuery !== renderedQuery) {
        description = await fetchJson("form");
        renderedQuery = dataQuery;
        setChildren(form, ...description.fields.map(renderField));
      }
      const query = await fetchJson("spot", getQueryParams() ?? { case: readForm() });
      showVotes(data, query, width);
    },
  );
}

/** @param {FormField} field */
function renderField({ name, categories, value }) {
  const options = categories?.map((text, code) => html("option", { value: code, selected: code === value }, text));
  const input = options
    ? html("select", {}, html("option", { value: "" }, "(missing)"), ...options)
    : html("input", { type: "number", step: "any", value, placeholder: "missing" });
  return html("label", {}, html("span", {}, name), input);
}
