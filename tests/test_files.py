import os
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from samewho.core.files import atomic_path, sqlite_uri


@pytest.mark.parametrize("mode", [0o600, 0o444])
def test_a_file_is_replaced_only_at_the_end_and_keeps_its_permissions(tmp_path, mode):
    (path := tmp_path / "a.txt").write_text("old")
    path.chmod(mode)
    with atomic_path(path) as draft:
        draft.write_text("new")
        assert (path.read_text(), draft.stat().st_mode & 0o077) == ("old", mode & 0o077)
    assert (path.read_text(), path.stat().st_mode & 0o777, list(tmp_path.iterdir())) == ("new", mode, [path])


def test_a_write_that_fails_leaves_nothing(tmp_path):
    with pytest.raises(KeyboardInterrupt), atomic_path(tmp_path / "a.txt") as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert list(tmp_path.iterdir()) == []


@pytest.mark.skipif(os.name == "nt", reason="it would look for the server")
def test_sqlite_opens_the_address_of_a_windows_share(tmp_path):
    # Elsewhere than on Windows, //tmp/a/b is a local file, so SQLite can try the very address.
    share = PureWindowsPath(f"/{tmp_path}/a #1?.db")
    assert sqlite_uri(PureWindowsPath("C:/a b.db"), "mode=ro") == "file:///C:/a%20b.db?mode=ro"
    with pytest.raises(sqlite3.OperationalError, match="authority"):
        sqlite3.connect(share.as_uri(), uri=True)
    with closing(sqlite3.connect(sqlite_uri(share, "mode=rwc"), uri=True)) as connection:
        connection.execute("CREATE TABLE t (a)")
    assert [file.name for file in tmp_path.iterdir()] == ["a #1?.db"]
