from pathlib import Path

from cubetable.store import folder
from cubetable.store.folder import tables_folder


def test_the_flag_wins_over_the_variable_and_both_are_made_absolute(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("CUBETABLE_TABLES", "~/cubes")
    assert tables_folder("here") == tmp_path / "here"
    assert tables_folder(None) == Path.home() / "cubes"


def test_a_checkout_has_its_own_folder_and_an_installed_package_the_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CUBETABLE_TABLES", "")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(folder, "__file__", str(tmp_path / "root/cubetable/store/folder.py"))
    for decoy in "build_tables.py", "root/pyproject.toml", "root/tables/other.py":
        (tmp_path / decoy).parent.mkdir(exist_ok=True)
        (tmp_path / decoy).touch()
    assert tables_folder(None) == folder.user_cache() / "tables"
    (tmp_path / "root/build_tables.py").touch()
    assert tables_folder(None) == tmp_path / "root/tables"
