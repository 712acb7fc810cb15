"""Record the README's animation from the running page: python -m tests.support.record_tour"""

import io

from PIL import Image

from tests.support import ROOT
from tests.support.browser import RECORD_DRAWN_EVENTS, launch_chromium, wait_until_idle
from tests.support.server import Server

OUTPUT_PATH = ROOT / "docs" / "tour.gif"
_STEP_MS, _PAUSE_MS = 140, 1600


def record_tour() -> None:
    frames: list[Image.Image] = []
    durations: list[int] = []
    with Server() as server, launch_chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 760})
        page.add_init_script(RECORD_DRAWN_EVENTS)

        def capture_frame(duration_ms: int) -> None:
            wait_until_idle(page)
            frames.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
            durations.append(duration_ms)

        page.goto(server.url)
        capture_frame(_PAUSE_MS)
        for tree_count in (1, 2, 3, 5, 10, 25, 60):
            page.get_by_role("slider", name="Number of trees").fill(str(tree_count))
            capture_frame(3 * _STEP_MS)

        page.goto(f"{server.url}?tab=trees&build=hand")
        for feature, indices in (("y", range(150, 95, -10)), ("x", range(50, 0, -8))):
            wait_until_idle(page)
            page.get_by_label("Feature to split on").select_option(feature)
            for index in indices:
                page.get_by_role("slider", name="Threshold").fill(str(index))
                capture_frame(_STEP_MS)
            page.get_by_role("button", name="Split here").click()
            capture_frame(_PAUSE_MS // 2)

        for query in ("dataset=penguins&focus=flowchart", "dataset=friedman&focus=sweep&sweep=features&measure=bias"):
            page.goto(f"{server.url}?{query}")
            capture_frame(2 * _PAUSE_MS)
    frames[0].save(OUTPUT_PATH, save_all=True, append_images=frames[1:], duration=durations, loop=0)


if __name__ == "__main__":
    record_tour()
