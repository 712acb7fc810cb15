"""The parts of the export that need no download and no browser."""

import hashlib
import json
import subprocess
from pathlib import Path

import pytest

from forest.cli import main
from forest.errors import InputError
from forest.export import downloads
from forest.export.writer import MANIFEST_NAME, write_site

FIRST_SITE = {"old/a/code.js": b"1", "kept/code.js": b"1", "index.html": b"first"}
SECOND_SITE = {"new/code.js": b"2", "index.html": b"second"}


def read_files(directory):
    files = (file for file in directory.rglob("*") if file.is_file() and file.name != MANIFEST_NAME)
    return {file.relative_to(directory).as_posix(): file.read_bytes() for file in files}


def test_write_site_replaces_exported_files_and_keeps_user_files(tmp_path):
    write_site(tmp_path, FIRST_SITE)
    user_files = {"CNAME": b"mine", "kept/notes.txt": b"mine"}
    for relative_path, content in user_files.items():
        (tmp_path / relative_path).write_bytes(content)
    write_site(tmp_path, SECOND_SITE)
    assert read_files(tmp_path) == SECOND_SITE | user_files
    assert not (tmp_path / "old").exists()


def test_write_site_conflicting_user_file_raises(tmp_path):
    write_site(tmp_path, FIRST_SITE)
    (tmp_path / "lessons.json").write_bytes(b"mine")
    with pytest.raises(InputError, match="already exists"):
        write_site(tmp_path, SECOND_SITE | {"lessons.json": b"ours"})
    assert read_files(tmp_path) == FIRST_SITE | {"lessons.json": b"mine"}


def test_write_site_full_disk_keeps_previous_site(tmp_path, monkeypatch):
    write_site(tmp_path, FIRST_SITE)
    write_bytes = Path.write_bytes

    def write_or_fail(path, content):
        if content == b"second":
            raise OSError("No space left on device")
        write_bytes(path, content)

    monkeypatch.setattr(Path, "write_bytes", write_or_fail)
    with pytest.raises(OSError, match="No space"):
        write_site(tmp_path, SECOND_SITE)
    assert read_files(tmp_path) == FIRST_SITE


def test_write_site_ignores_manifest_paths_outside_directory(tmp_path):
    write_site(tmp_path / "site", FIRST_SITE)
    (tmp_path / "thesis.txt").write_bytes(b"mine")
    paths = [*FIRST_SITE, "../thesis.txt", str(tmp_path / "thesis.txt")]
    (tmp_path / "site" / MANIFEST_NAME).write_text(json.dumps({"files": paths}))
    write_site(tmp_path / "site", SECOND_SITE)
    assert (tmp_path / "thesis.txt").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["."], "not made by forest export"),
        (["index.html"], "is a file"),
        (["site", "--prepare", "trees=0"], "trees must be"),
        (["site", "--prepare", "dataset=file"], "own data"),
        (["site"], "needs node.*Install Node.js"),
    ],
)
def test_export_invalid_input_exits_without_writing(tmp_path, monkeypatch, arguments, message):
    (tmp_path / "index.html").write_bytes(b"mine")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SystemExit, match=message):
        main(["export", *arguments])
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("index.html", b"mine")]


class FakePip:
    """A fake pip that serves one pinned wheel."""

    wheel, content, status, call_count = "tiny-1.0-py3-none-any.whl", b"genuine", 0, 0

    def run(self, command, cwd, **_):
        self.call_count += 1
        assert command[-1] == "tiny==1.0"
        (cwd / self.wheel).write_bytes(self.content)
        return subprocess.CompletedProcess(command, self.status, "", "Connection refused")


@pytest.fixture
def pip(tmp_path, monkeypatch):
    fake = FakePip()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setattr(downloads, "PINNED_HASHES", {fake.wheel: hashlib.sha256(b"genuine").hexdigest()})
    monkeypatch.setattr(subprocess, "run", fake.run)
    return fake


def test_download_is_cached_until_corrupt(pip):
    messages = []
    (file,) = downloads.download_packages(messages.append)
    downloads.download_packages(messages.append)
    assert (pip.call_count, messages) == (1, ["Downloading tiny 1.0 (1 of 1)"])
    file.write_bytes(b"damaged")
    downloads.download_packages(messages.append)
    assert file.read_bytes() == b"genuine"


@pytest.mark.parametrize(
    ("overrides", "message"),
    [({"content": b"other"}, "pinned hash"), ({"status": 1}, "(?s)could not download tiny 1.0.*Connection refused")],
)
def test_download_failure_raises_and_caches_nothing(pip, overrides, message):
    vars(pip).update(overrides)
    with pytest.raises(InputError, match=message):
        downloads.download_packages(print)
    assert list(downloads.get_cache_directory().iterdir()) == []
