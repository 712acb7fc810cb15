"""`forest.show` in a real Jupyter, from a browser that can reach only Jupyter's port."""

import json
import secrets

import pytest
from PIL import Image
from playwright.sync_api import Error, expect

import forest
from tests.support.api import fetch_json
from tests.support.browser import wait_until_idle
from tests.support.jupyter import KERNEL, Notebook, run_jupyter

LABELS = ["$5 to $10", "%{x}", "<b>x</b>"]
CELLS = [
    f"""import numpy as np, pandas as pd, forest
X = pd.DataFrame(np.random.default_rng(0).random((90, 2)), columns=["<i>age</i>", "pay"])
y = np.array({LABELS})[(X.pay * 3).astype(int)]
forest.show(dataset="spiral", trees=5, bootstrap=True, height=400)""",
    "forest.show(X, y, panels='scores,legend,tools')",
    "forest.plot(forest.RandomForestClassifier().fit(X, y), X, y)",
    "from sklearn import tree\nforest.show(X, y, model=tree.DecisionTreeClassifier(max_depth=1).fit(X, y))",
]


@pytest.fixture(scope="module")
def jupyter(tmp_path_factory):
    directory = tmp_path_factory.mktemp("jupyter")
    settings = directory / "lab/user-settings/@jupyter-widgets/jupyterlab-manager/plugin.jupyterlab-settings"
    settings.parent.mkdir(parents=True)
    settings.write_text(json.dumps({"saveState": True}))
    with run_jupyter(directory) as (url, token):
        yield directory, url, token


@pytest.fixture
def run_notebook(browser, jupyter):
    """A function that opens a notebook of the given cells, and runs them."""
    directory, url, token = jupyter
    with browser.new_context(viewport={"width": 1200, "height": 2800}) as context:

        def run_cells(*cells):
            notebook = Notebook(context, directory / f"{secrets.token_hex(4)}.ipynb", url, token, cells)
            notebook.run_command("notebook:run-all-cells")
            return notebook

        yield run_cells


def add_tree(frame):
    frame.get_by_role("slider", name="Number of trees").press("ArrowRight")


def get_spiral_score(trees):
    return fetch_json("forest", dataset="spiral", trees=trees)["oob_accuracy"]


def test_show_and_plot_need_only_the_jupyter_port(run_notebook):
    notebook = run_notebook(*CELLS)
    page, built_in, user_data = notebook.page, notebook.get_frame(0), notebook.get_frame(1)
    assert built_in.frame_element().bounding_box()["height"] == 400
    add_tree(built_in)
    assert wait_until_idle(built_in)["oob_accuracy"] == get_spiral_score(6)
    reply = built_in.evaluate("forestModules['state/store.js'].state.transport('forest', 'trees=3')")
    assert reply["serverMs"] > 0, "without it, a drag's requests never overlap"
    drawn = wait_until_idle(user_data)
    assert (drawn["oob_scored"], drawn["settings"]["trees"]) == (90, 60)
    for label in LABELS:
        expect(user_data.locator("#legend")).to_contain_text(label)
    expect(user_data.locator("#full-playground")).to_be_hidden()
    assert user_data.evaluate("origin") == "null"

    with page.expect_download() as download:
        user_data.locator("#download").click()
    with Image.open(download.value.path()) as image:
        assert image.format == "PNG"

    expect(page.locator(".legendtext")).to_have_text(LABELS, timeout=90_000)
    expect(page.locator(".xtitle")).to_have_text("<i>age</i>")
    expect(page.locator(".js-plotly-plot image")).to_be_visible()
    expect(page.locator(".scatterlayer .point")).to_have_count(90)
    fitted = notebook.get_frame(2)
    expect(fitted.locator("#model-name")).to_have_text("Your DecisionTreeClassifier")
    fitted.get_by_role("tab", name="Trees").click()
    with page.expect_download() as download:
        fitted.locator("#flowchart-diagram-rules").click()
    assert download.value.path().read_text("utf-8").startswith("pay ≤ ")
    expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
    assert (notebook.blocked_urls, notebook.errors) == ([], [])
    with pytest.raises(Error, match="ERR_FAILED"):
        page.context.new_page().goto(forest.show().address)


def test_widget_survives_a_reload_and_reports_a_busy_or_restarted_kernel(run_notebook):
    notebook = run_notebook(CELLS[0])
    page = notebook.page
    notebook.get_frame(0)
    notebook.run_command("docmanager:save")
    saved = notebook.path.read_text()
    assert "AnyModel" in saved
    assert len(saved) < 20_000
    assert "127.0.0.1" not in saved

    page.reload()
    frame, notice = notebook.get_frame(0), page.get_by_text("Waiting for the kernel")
    wait_until_idle(frame)
    page.evaluate(f"void {KERNEL}.requestExecute({{ code: 'import time; time.sleep(600)' }})")
    add_tree(frame)
    expect(notice).to_be_visible(timeout=20_000)
    page.evaluate(f"{KERNEL}.interrupt()")
    assert wait_until_idle(frame)["oob_accuracy"] == get_spiral_score(6)
    expect(notice).to_be_hidden()

    page.evaluate(f"{KERNEL}.restart()")
    add_tree(frame)
    expect(notice).to_be_visible(timeout=20_000)
    notebook.run_command("notebook:run-all-cells")
    assert wait_until_idle(notebook.get_frame(0))["oob_accuracy"] == get_spiral_score(5)
    expect(notice).to_have_count(0)


def test_whole_page_opens_lessons_and_a_table_above_the_message_limit(run_notebook):
    notebook = run_notebook(
        "import forest, numpy as np\nforest.show(embed=False, height=760)",
        "X = np.random.default_rng(0).random((12_000, 50))\nforest.show(X, X[:, 0] > 0.5, trees=1, bootstrap=False)",
    )
    frame = notebook.get_frame(0)
    frame.locator("#share").click()
    expect(frame.locator("#share-link")).to_be_hidden()
    frame.wait_for_function("() => document.getElementById('share-script').value.includes('import')")
    frame.locator("#share-close").click()
    frame.locator("#top a[href*='lesson=']").first.click()
    expect(frame.locator("#lesson")).to_be_visible(timeout=20_000)
    assert frame.url == "about:srcdoc"
    assert wait_until_idle(notebook.get_frame(1))["training_accuracy"] > 0.6
    assert (notebook.blocked_urls, notebook.errors) == ([], [])
