// Skipping work whose inputs have not changed.

/** @returns {(values: unknown[]) => boolean} whether any value differs from that of the previous call */
export function createChangeDetector() {
  /** @type {unknown[]} */
  let previous = [];
  return (values) => {
    const hasChanged = values.some((value, index) => value !== previous[index]);
    previous = values;
    return hasChanged;
  };
}
