import pytest

from samewho.core.files import atomic_path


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
