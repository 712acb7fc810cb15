"""Page latency and memory, in Chromium at 1366 x 768."""

import json
import random
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from statistics import median

from benchmarks.baseline import run_baseline_server
from benchmarks.report import format_ratio, print_header, print_row, read_memory_mb
from tests.support.browser import RECORD_DRAWN_EVENTS, launch_chromium
from tests.support.server import Server
from tests.support.static_site import export_site, serve_directory

# From the input event until the frame that holds the new plot has been painted.
MOVE_SLIDER = """async ([id, value]) => {
  const slider = document.getElementById(id);
  const drawn = new Promise((resolve) => document.addEventListener("forest:drawn", resolve, { once: true }));
  const start = performance.now();
  slider.value = value;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  await drawn;
  await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  return performance.now() - start;
}"""
# One step per frame, on values not seen before: the fraction of frames that get a new plot, and the frame rate.
DRAG_SLIDER = """async () => {
  const [slider, start] = [document.getElementById("trees"), performance.now()];
  let newPlotCount = 0;
  for (let value = 61; value <= 180; value++) {
    const previousCount = drawn.length;
    slider.value = value;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
    await new Promise(requestAnimationFrame);
    newPlotCount += drawn.length > previousCount;
  }
  return [newPlotCount / 120, 120_000 / (performance.now() - start)];
}"""
# From a click on `target` until all `selectors` match, no panel in view is loading, and the frame has been painted.
OPEN_PANEL = """async ([target, selectors]) => {
  const start = performance.now();
  const waitForPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  const exists = (selector) => document.querySelector(selector);
  document.querySelector(target).dispatchEvent(new MouseEvent("click", { bubbles: true }));
  const isInView = (element) => element.getBoundingClientRect().top < innerHeight;
  const isLoading = () => [...document.querySelectorAll("#side [aria-busy=true]")].some(isInView);
  while (!selectors.every(exists) || isLoading()) {
    await new Promise((resolve) => setTimeout(resolve, 1));
  }
  await waitForPaint();
  return performance.now() - start;
}"""
# Either side of the defaults, and each used once.
SLIDER_VALUES = {
    "trees": [value for value in range(50, 71) if value != 60],
    "depth": [value for value in range(5, 21) if value != 12],
    "noise": [value / 100 for value in range(20, 41) if value != 30],
}
LARGE_TREE = "points=3000&noise=0.5&depth=24&trees=5"  # each tree has about 500 leaves
TAB_QUERIES = {
    "Score": "tab=score",
    "Trees": "tab=trees&tree=3&node=ry",
    "Votes": "tab=votes",
    "Compare": "tab=compare&compare=switches",
    "Features": "tab=features",
}


def open_page(browser, url):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.add_init_script(RECORD_DRAWN_EVENTS)
    page.goto(url)
    page.wait_for_function("() => drawn.length > 0", timeout=120_000)
    page.wait_for_timeout(800)
    return page


def measure_slider_latency(browser, urls, name, values=None):
    """Return each page's median latency. Pages are interleaved, so that machine noise affects all equally."""
    with ExitStack() as stack:
        durations = {stack.enter_context(open_page(browser, url)): [] for url in urls}
        for value in values or SLIDER_VALUES[name]:
            for page, moves in durations.items():
                moves.append(page.evaluate(MOVE_SLIDER, [name, value]))
                page.wait_for_timeout(250 + 17 * random.random())  # jitter avoids locking to the frame rate
        return [median(moves) for moves in durations.values()]


@contextmanager
def serve_exported_site():
    with tempfile.TemporaryDirectory() as directory, serve_directory(export_site(Path(directory) / "site")) as url:
        yield url


def measure_sliders(browser, server):
    with run_baseline_server() as port, serve_exported_site() as site_url:
        print_header("Slider to painted plot", "Baseline, ms", "Ours", "Faster by", "Export", "Faster by")
        for name in SLIDER_VALUES:
            baseline_ms, *latencies = measure_slider_latency(
                browser, [f"http://127.0.0.1:{port}/", server.url, site_url], name
            )
            print_row(
                name,
                baseline_ms,
                *(cell for latency_ms in latencies for cell in (latency_ms, format_ratio(baseline_ms, latency_ms))),
            )


def emulate_network(page, megabits, latency_ms):
    """0 megabits means no limit."""
    speed = dict.fromkeys(("downloadThroughput", "uploadThroughput"), megabits * 125_000 or -1)
    conditions = {"offline": False, "latency": latency_ms, **speed}
    page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", conditions)


def measure_drag(browser, server):
    print_header("Trees slider, dragged", "Frames with a new plot, %", "Worst run", "Frames a second")
    for latency_ms in (0, 60):
        runs = []
        for seed in range(5):
            with open_page(browser, f"{server.url}?seed={200 + latency_ms + seed}") as page:
                if latency_ms:
                    emulate_network(page, 0, latency_ms)
                runs.append(page.evaluate(DRAG_SLIDER))
        fractions, frame_rates = zip(*runs, strict=True)
        print_row(f"{latency_ms} ms round trip", 100 * median(fractions), 100 * min(fractions), median(frame_rates))


def measure_tabs(browser, server):
    print_header("With a tab open, ms", *TAB_QUERIES)
    urls = [f"{server.url}?seed={seed}&{query}" for seed, query in enumerate(TAB_QUERIES.values(), 1)]
    for name in SLIDER_VALUES:
        print_row(name, *measure_slider_latency(browser, urls, name))


def measure_datasets(browser, server):
    print_header("Trees slider, by dataset", "Server, ms", "Export")
    with serve_exported_site() as site_url:
        for query in ("spiral", "quadrants", "xsinx", "hills", "moons&points=10000", "penguins", "mushrooms"):
            urls = [f"{base_url}?dataset={query}" for base_url in (server.url, site_url)]
            print_row(query, *measure_slider_latency(browser, urls, "trees", SLIDER_VALUES["trees"][::3]))


def measure_panels(browser, server):
    panels = {
        "Trees tab": ("", "#trees-tab", ["#gallery-trees img", ".node"]),
        "a tree": ("tab=trees", "[data-key='7']", ["#tree-badge:not([hidden])"]),
        "a node": ("tab=trees&tree=2", ".node[data-key=ry]", [".node[aria-selected=true]"]),
        "a 500-leaf tree": (f"{LARGE_TREE}&panels=flowchart,spot", "#trees-tab", [".node"]),
        "the same, on the stage": (f"{LARGE_TREE}&panels=flowchart", "#flowchart .expand", [".on-stage .node"]),
        "Votes tab": ("", "#votes-tab", [".figures"]),
        "pinned forest": ("pin=trees%3D5", "#compare-tab", ["#cards img"]),
        "the 2 x 2": ("compare=switches", "#compare-tab", ["#cards img"]),
        "Features tab": ("", "#features-tab", ["#importance table", "#case .tree-votes"]),
        "score against depth": ("", "[name=curve][value=depth]", ["#curve [aria-description$=depth]"]),
        "cross-validation": ("", "#cross-validate", ["#folds-result[title]"]),
        "a point's votes": ("tab=votes&point=9", "#score-tab", ["#spot .tree-votes"]),
    }
    [redraw_ms] = measure_slider_latency(browser, [f"{server.url}?seed=99"], "trees")
    print_header("Panel opened", "ms", f"Main redraws of {redraw_ms:.0f} ms")
    for index, (title, (query, target, selectors)) in enumerate(panels.items()):
        durations = []
        for seed in range(3):
            with open_page(browser, f"{server.url}?seed={100 + 5 * index + seed}&{query}") as page:
                durations.append(page.evaluate(OPEN_PANEL, [target, selectors]))
        print_row(title, median(durations), format_ratio(median(durations), redraw_ms))


def measure_page_load(browser, url, megabits, latency):
    """With an empty cache, return the milliseconds until the plot and scores show, and until Plotly has drawn."""
    with browser.new_page(viewport={"width": 1366, "height": 768}) as page:
        page.add_init_script(RECORD_DRAWN_EVENTS)
        emulate_network(page, megabits, latency)
        page.goto(url, wait_until="commit")
        conditions = ("document.getElementById('oob-score')?.textContent.includes('%')", "drawn.length")
        return [
            float(page.wait_for_function(f"() => {condition} && performance.now()").json_value())
            for condition in conditions
        ]


def measure_first_visit(browser, server):
    print_header("First visit", "Plot and scores, ms", "Plotly ready, ms")
    open_page(browser, server.url).close()  # warm up the browser and the server
    with serve_exported_site() as site_url:
        for title, *network in [
            ("loopback", server.url, 0, 0),
            ("10 Mbit/s, 40 ms", server.url, 10, 40),
            ("1.6 Mbit/s, 150 ms", server.url, 1.6, 150),
            ("export, loopback", site_url, 0, 0),
        ]:
            visits = [measure_page_load(browser, *network) for _ in range(3)]
            print_row(title, *map(median, zip(*visits, strict=True)))


def open_unrecorded_tab(browser_session):
    """Return a DevTools sender for a new tab. Playwright's own tabs retain every response, which looks like a leak."""
    tab = browser_session.send(
        "Target.createTarget", {"url": "about:blank", "newWindow": True, "width": 1366, "height": 768}
    )
    session, replies = browser_session.send("Target.attachToTarget", tab), []
    browser_session.on("Target.receivedMessageFromTarget", lambda event: replies.append(json.loads(event["message"])))

    def send(method, **params):
        message = json.dumps({"id": 1, "method": method, "params": params})
        replies.clear()
        browser_session.send("Target.sendMessageToTarget", session | {"message": message})
        while not (results := [reply for reply in replies if "id" in reply]):
            time.sleep(0.005)
            browser_session.send("Browser.getVersion")  # events arrive only during a call
        return results[0]["result"]

    return send


def measure_memory(browser, server):
    print_header("Slider moves", "JavaScript heap, MB", "DOM nodes", "Renderer process, MB", "Shared image cache, MB")
    browser_session = browser.new_browser_cdp_session()
    send = open_unrecorded_tab(browser_session)
    send("Page.navigate", url=server.url)
    time.sleep(5)
    for move in range(2001):
        change = ["trees", 20 + move % 170] if move % 2 else ["noise", 0.05 + move % 89 / 100]
        send("Runtime.evaluate", expression=f"({MOVE_SLIDER})({json.dumps(change)})", awaitPromise=True)
        if move % 10 == 0:
            time.sleep(0.2)  # lets the side panel update
        if move % 500 == 0:
            send("HeapProfiler.collectGarbage")
            processes = browser_session.send("SystemInfo.getProcessInfo")["processInfo"]
            pid = max(
                (process for process in processes if process["type"] == "renderer"),
                key=lambda process: process["cpuTime"],
            )["id"]
            heap, nodes = send("Runtime.getHeapUsage")["usedSize"], send("Memory.getDOMCounters")["nodes"]
            print_row(move, heap / 2**20, nodes, read_memory_mb("RssAnon", pid), read_memory_mb("RssShmem", pid))


PARTS = {
    "sliders": measure_sliders,
    "drag": measure_drag,
    "tabs": measure_tabs,
    "datasets": measure_datasets,
    "panels": measure_panels,
    "first_visit": measure_first_visit,
    "memory": measure_memory,
}

if __name__ == "__main__":
    with launch_chromium() as chromium, Server("--workers", "2") as forest_server:
        for name in sys.argv[1:] or PARTS:
            PARTS[name](chromium, forest_server)
