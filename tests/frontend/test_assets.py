from importlib import metadata

from forest.frontend.assets import get_build_hash


def test_build_hash_changes_when_sklearn_is_installed(monkeypatch):
    def get_version_without_sklearn(name, get_version=metadata.version):
        if name == "scikit-learn":
            raise metadata.PackageNotFoundError(name)
        return get_version(name)

    with_sklearn = get_build_hash.__wrapped__()
    assert get_build_hash.__wrapped__() == with_sklearn
    monkeypatch.setattr(metadata, "version", get_version_without_sklearn)
    assert get_build_hash.__wrapped__() != with_sklearn
