"""We replace and delete only what we can show that we wrote."""

import pytest

from discourse_core import DiscourseError
from discourse_core.owned import LIST, OwnedFolder, everything_under


def content(folder):
    found = everything_under(folder)
    return {name: path.read_text("utf-8") for name, path in found.items() if name != LIST}


def test_our_files_are_replaced_and_removed_and_the_users_stay(tmp_path):
    OwnedFolder(tmp_path).write({"a/one": "1", "b/c/two": b"2"})
    (tmp_path / "a/.DS_Store").write_bytes(b"theirs")
    OwnedFolder(tmp_path).write({"a/one": "一"})
    assert content(tmp_path) == {"a/one": "一", "b/c/two": "2", "a/.DS_Store": "theirs"}
    OwnedFolder(tmp_path).remove()
    assert content(tmp_path) == {"a/.DS_Store": "theirs"} and not (tmp_path / "b").exists()


@pytest.mark.parametrize("how", ["edited", "never ours", "list damaged", "link"])
def test_a_file_of_the_users_stops_the_whole_write(tmp_path, how):
    OwnedFolder(tmp_path).write({"one": "1"} if how == "never ours" else {"one": "1", "two": "2"})
    if how == "link":
        (tmp_path / "two").rename(tmp_path / "moved")
        (tmp_path / "two").symlink_to(tmp_path / "moved")
    else:
        (tmp_path / (LIST if how == "list damaged" else "two")).write_bytes(b"theirs")
    before = content(tmp_path)
    with pytest.raises(DiscourseError, match="someone's work"):
        OwnedFolder(tmp_path).write({"one": "new", "two": "new"})
    assert content(tmp_path) == before
    OwnedFolder(tmp_path).remove()
    assert content(tmp_path)["two"] == before["two"]


def test_a_move_that_fails_is_undone(tmp_path):
    folder = OwnedFolder(tmp_path / "out")
    folder.write({"one": "old", "gone": "old"})
    (tmp_path / "out/blocked").write_bytes(b"a file where a folder must go")
    before = content(folder.path)
    for name in "ab":
        (tmp_path / name).write_bytes(b"new")
    with pytest.raises(OSError):
        folder.move_in({"one": tmp_path / "a", "blocked/two": tmp_path / "b"}, ["gone"])
    assert content(folder.path) == before and OwnedFolder(folder.path).is_ours("one")


def test_only_the_users_files_are_set_aside_and_never_in_silence(tmp_path, capsys):
    folder = OwnedFolder(tmp_path)
    folder.write({"one": "ours", "two": "ours"})
    folder.set_aside(["one", "two", "absent"])
    assert not capsys.readouterr().err
    (tmp_path / "two").write_bytes(b"edited")
    folder.set_aside(["one", "two", "absent"])
    assert content(tmp_path) == {"one": "ours", "kept-1/two": "edited"}
    assert "kept-1" in capsys.readouterr().err
