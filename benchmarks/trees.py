"""Dragging a split and stepping through a training, on the server and in the export."""

from statistics import median

from benchmarks.browser import measure_slider_latency, open_page, serve_exported_site
from benchmarks.report import format_ratio, print_header, print_row
from tests.support.browser import launch_chromium, wait_until_idle
from tests.support.server import Server

# One pointer move per frame across the plot: the fraction of frames that show a new gain, and the median frame time.
DRAG_SPLIT = """async () => {
  const surface = document.getElementById("regions");
  const { left, top, width, height } = surface.getBoundingClientRect();
  const [durations, texts] = [[], []];
  for (let frame = 0; frame < 40; frame++) {
    const [start, clientX] = [performance.now(), left + width * (0.3 + frame / 100)];
    surface.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, clientX, clientY: top + height / 2 }));
    await new Promise(requestAnimationFrame);
    durations.push(performance.now() - start);
    texts.push(document.querySelector("#manual .gain").textContent);
  }
  return [new Set(texts).size / texts.length, durations.sort((a, b) => a - b)[20]];
}"""
# From the input event until the frame with that step's diagram has been painted.
SCRUB_TO = """async (split) => {
  const [slider, start] = [document.getElementById("split-position"), performance.now()];
  const shown = new Promise((resolve) =>
    new MutationObserver(resolve).observe(document.querySelector("#steps .diagram-view"), { childList: true }));
  slider.value = split;
  slider.dispatchEvent(new Event("input"));
  await shown;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}"""


def measure_drag(browser, url):
    with open_page(browser, f"{url}?tab=trees&build=hand") as page:
        wait_until_idle(page)
        page.locator("#regions").hover()
        page.mouse.down()
        return page.evaluate(DRAG_SPLIT)


def measure_step(browser, url):
    with open_page(browser, f"{url}?tab=trees&build=steps") as page:
        wait_until_idle(page)
        return median(page.evaluate(SCRUB_TO, split) for split in range(1, 21))


if __name__ == "__main__":
    with launch_chromium() as chromium, Server("--workers", "2") as server, serve_exported_site() as site_url:
        print_header("Builder", "Drag: frames updated, %", "Frame, ms", "Step, ms", "Main redraws")
        for title, base_url in {"server": server.url, "export": site_url}.items():
            [redraw_ms] = measure_slider_latency(chromium, [base_url], "trees")
            (fraction, frame_ms), step_ms = measure_drag(chromium, base_url), measure_step(chromium, base_url)
            print_row(title, 100 * fraction, frame_ms, step_ms, format_ratio(step_ms, redraw_ms))
