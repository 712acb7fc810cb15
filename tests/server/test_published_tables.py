"""Tables published with --data: their names, their reading, and the caches."""

import json
import os
import re
import subprocess
import sys

import pytest

from forest.api.dispatcher import Dispatcher
from forest.cli.tables import load_tables, publish_tables
from forest.errors import InputError
from forest.lessons import load_course
from forest.server.app import create_app, get_router
from tests.support import ROOT

TABLE = (ROOT / "datasets/penguins.csv").read_bytes()
EDITED_TABLE = b"".join(TABLE.splitlines(keepends=True)[:201])
URL = "/api/forest?dataset=heart&trees=3&grid=4"


@pytest.fixture
def directory(tmp_path):
    (tmp_path / "heart.csv").write_bytes(TABLE)
    return tmp_path


def create_client(directory):
    client = create_app(tables=load_tables(directory)).test_client()
    return client, json.loads(re.search(r'id="config">(.*?)</script>', client.get("/").text)[1])


def test_command_lists_what_becomes_public(directory, capsys):
    for name in ("Blood Pressure (2).TSV", "README.txt", "marks.pdf", ".hidden.csv", "~$open.xlsx"):
        (directory / name).write_bytes(TABLE)
    assert list(publish_tables(directory)) == ["blood_pressure_2", "heart"]
    assert re.search(r"become public.*heart\.csv as dataset=heart.*Not published.*marks", capsys.readouterr().err, re.S)


@pytest.mark.parametrize("name", ["iris.csv", "Moons.csv", "file.csv", "drawn.txt", "heart.tsv", "constructor.csv"])
def test_taken_name_is_refused(directory, name):
    (directory / name).write_bytes(TABLE)
    with pytest.raises(InputError, match=f"{name}: the name dataset=.* is taken"):
        load_tables(directory)


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04broken", b"Remember the milk.\n"])
def test_unreadable_file_is_named(directory, content):
    (directory / "bad.csv").write_bytes(content)
    with pytest.raises(InputError, match=r"bad\.csv: "):
        load_tables(directory)


def test_missing_or_empty_directory_is_refused(tmp_path):
    with pytest.raises(InputError, match="no tables"):
        load_tables(tmp_path)
    with pytest.raises(InputError, match="cannot be read"):
        load_tables(tmp_path / "absent")


@pytest.mark.parametrize("endpoint", ["forest", "preview", "importance"])
def test_table_gives_same_response_as_upload_and_only_on_its_dispatcher(directory, endpoint):
    query = {"dataset": "heart", "trees": "3", "grid": "4", "header_row": "1"}
    reply = Dispatcher(tables=load_tables(directory)).dispatch(endpoint, query)
    assert reply.status == 200
    assert reply == Dispatcher().dispatch(endpoint, query | {"dataset": "file"}, TABLE)
    assert Dispatcher().dispatch(endpoint, query).status == 400


def test_copied_script_reads_the_downloaded_file(directory, tmp_path_factory, monkeypatch, capsys):
    client, config = create_client(directory)
    file = config["publishedTables"]["heart"]
    monkeypatch.chdir(download_directory := tmp_path_factory.mktemp("downloads"))
    (download_directory / file["fileName"]).write_bytes(client.get(file["url"]).data)
    for script in client.get(URL.replace("forest", "script")).json.values():
        if "sklearn" not in script:
            exec(script)
    assert f"Training accuracy: {client.get(URL).json['training_accuracy']}\n" in capsys.readouterr().out


def test_edited_table_changes_urls_and_etags(directory):
    old_client, old_config = create_client(directory)
    (directory / "heart.csv").write_bytes(EDITED_TABLE)
    client, config = create_client(directory)
    old_response = old_client.get(URL)
    response = client.get(URL, headers={"If-None-Match": old_response.headers["ETag"]})
    assert (old_response.json["rows"], response.json["rows"]) == (344, 200)
    assert "immutable" in client.get(f"{URL}&release={config['buildHash']}").headers["Cache-Control"]
    outdated = client.get(f"{URL}&release={old_config['buildHash']}")
    assert (outdated.status_code, "Reload" in outdated.json["error"]) == (400, True)
    assert client.get(old_config["publishedTables"]["heart"]["url"]).status_code == 404


def test_background_process_has_the_table_as_it_was_at_the_start(directory):
    router = get_router(create_app(tables=load_tables(directory)))
    (directory / "heart.csv").write_bytes(EDITED_TABLE)
    query = {"dataset": "heart", "trees": "1000", "grid": "4"}
    reply = router.dispatch("forest", query)
    assert json.loads(reply.body)["rows"] == 344
    assert router.start_background().dispatch("forest", query, b"", "") == reply


def test_lesson_is_validated_against_the_table(directory, tmp_path_factory):
    lesson_path = tmp_path_factory.mktemp("lessons") / "mine.md"
    lesson_path.write_text("format: 1\n# A\n## B\nscene: dataset=heart&x=99")
    with pytest.raises(InputError, match="x=99, but the data has"):
        load_course(lesson_path.parent, load_tables(directory))
    with pytest.raises(InputError, match="dataset must be one of"):
        load_course(lesson_path.parent)


def test_wsgi_module_reads_the_environment(directory):
    code = f"from app import app; print(app.test_client().get({URL!r}).json['rows'])"
    environment = os.environ | {"FOREST_DATA": str(directory)}
    result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=environment, capture_output=True, text=True)
    assert (result.stdout, "become public" in result.stderr) == ("344\n", True)
