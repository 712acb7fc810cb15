// Lists the layout defects of the current page, as strings. Evaluate it with Playwright.
() => {
  const TOLERANCE_PX = 1.5;
  const MIN_GRID_ITEM_WIDTH_PX = 8;
  const MIN_PLOT_SIZE_PX = 150;

  const defects = new Set();
  const report = (kind, element) => {
    const text = element.textContent.trim().replace(/\s+/g, " ").slice(0, 30);
    defects.add(`${kind}: ${element.localName} in #${element.closest("[id]")?.id} “${text}”`);
  };
  const isVisible = (element) =>
    element.checkVisibility({ visibilityProperty: true }) && !element.closest(".visually-hidden");

  const listTextNodes = (element) => [...element.childNodes].filter((node) => node instanceof Text && node.data.trim());

  function getTextBox(textNode) {
    const range = new Range();
    range.selectNode(textNode);
    return range.getBoundingClientRect();
  }

  const listTextBoxes = (root) =>
    [root, ...root.querySelectorAll("*")]
      .filter((element) => isVisible(element))
      .flatMap(listTextNodes)
      .map(getTextBox)
      .filter((box) => box.width);

  /** Whether an ancestor of the text node hides part of it, or a button fails to contain it. */
  function isClipped(textNode) {
    const text = getTextBox(textNode);
    if (!text.width) return false;
    for (let element = textNode.parentElement; element !== document.body; element = element.parentElement) {
      const { overflowX, overflowY, position } = getComputedStyle(element);
      const box = element.getBoundingClientRect();
      const exceedsWidth = Math.max(box.left - text.left, text.right - box.right) > TOLERANCE_PX;
      const exceedsHeight = Math.max(box.top - text.top, text.bottom - box.bottom) > TOLERANCE_PX;
      if (exceedsWidth && (overflowX !== "visible" || element.matches("button"))) return true;
      if (exceedsHeight && ["hidden", "clip"].includes(overflowY)) return true;
      if (overflowY === "auto" || position === "fixed") break;
    }
    return text.left < -TOLERANCE_PX || text.right > innerWidth + TOLERANCE_PX;
  }

  function checkGrid(grid) {
    const items = [...grid.children].filter(isVisible);
    for (const item of items) {
      const hasContent = item.innerText?.trim() || item.querySelector("img, canvas");
      if (hasContent && item.offsetWidth < MIN_GRID_ITEM_WIDTH_PX) report("collapsed grid item", item);
    }
    // Text may extend into a gap, but not as far as the text of the next item in its row.
    for (const [index, next] of items.slice(1).entries()) {
      const [itemBox, nextBox] = [items[index], next].map((item) => item.getBoundingClientRect());
      if (itemBox.top !== nextBox.top || itemBox.left >= nextBox.left) continue;
      const right = Math.max(...listTextBoxes(items[index]).map((box) => box.right));
      if (listTextBoxes(next).some((box) => box.left < right)) report("overlapping text", next);
    }
  }

  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) defects.add("horizontal overflow: html");
  const plot = document.getElementById("plot-box");
  if (Math.min(plot.offsetWidth, plot.offsetHeight) < MIN_PLOT_SIZE_PX) report("collapsed plot", plot);

  for (const element of [...document.body.querySelectorAll("*")].filter(isVisible)) {
    const { display, overflowX } = getComputedStyle(element);
    const overflows = element.scrollWidth > element.clientWidth + TOLERANCE_PX;
    if (overflows && ["auto", "scroll"].includes(overflowX)) {
      report("horizontal overflow", element);
    }
    if (overflows && element.matches("input")) report("clipped value", element);
    if (listTextNodes(element).some(isClipped)) report("clipped text", element);
    if (display.endsWith("grid")) checkGrid(element);
  }
  return [...defects];
};
