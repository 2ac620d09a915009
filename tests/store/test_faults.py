"""Real processes that die, race, and find the disk, git or the index against them."""

import contextlib
import itertools
import os
import pickle
import random
import resource
import shlex
import shutil
import signal
import sqlite3
import subprocess
import sys
import time

import pytest

from oled_bean.errors import Busy, NotReady
from oled_bean.store import lock
from tests.store.writer import write
from tests.support import Oled, spend


@pytest.fixture
def ledger(oled, store):
    with store.change("Begin") as change:
        change.add_all([spend("2026-01-05", "5"), spend("2026-02-05", "5")])
    oled.git("commit", "--all", "--message=Accounts")
    store.close()
    return oled


def writer(oled, names, *step, **options):
    argv = [sys.executable, "-m", "tests.store.writer", str(oled.config_path), names, *map(str, step)]
    return subprocess.Popen(argv, start_new_session=True, stderr=subprocess.PIPE, **options)


def count(oled):
    return oled("status").row["counts"]["transactions"]


def copy_of(oled, folder):
    return Oled(shutil.copytree(oled.config_path.parent, folder) / "config.json")


def assert_whole_or_absent(oled):
    landed = count(oled)
    assert (landed, (oled.folder / "a.md").exists()) in [(2, False), (5, True)]
    assert oled.errors() == []
    write(oled.config_path, "a")
    assert (count(oled), oled.git("status", "--porcelain")) == (5, "")
    oled("undo")
    assert (count(oled), oled.errors()) == (2, [])
    return landed


def test_kill_at_every_step(ledger, tmp_path):
    seen = set()
    for step in itertools.count():
        oled = copy_of(ledger, tmp_path / str(step))
        if writer(oled, "a", step).wait() == 0:
            break
        seen.add(assert_whole_or_absent(oled))
    assert seen == {2, 5}


@pytest.mark.parametrize("seed", range(6))
def test_kill_at_a_random_moment_of_the_landing(ledger, seed):
    process = writer(ledger, "a")
    while process.poll() is None and not any((ledger.folder / ".oled").glob("journal*")):
        time.sleep(0.0005)
    time.sleep(random.Random(seed).uniform(0, 0.04))
    with contextlib.suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
    assert_whole_or_absent(ledger)


def test_kill_between_gits_commit_and_its_index(ledger):
    hook = ledger.folder / ".git" / "hooks" / "reference-transaction"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text('#!/bin/sh\n[ "$1" != committed ] || kill -9 0\n')
    hook.chmod(0o700)
    assert writer(ledger, "a").wait() == -signal.SIGKILL
    hook.unlink()
    assert assert_whole_or_absent(ledger) == 5


def test_a_hand_edit_after_a_crash_survives_the_recovery(ledger, tmp_path):
    for step in itertools.count(10):
        oled = copy_of(ledger, tmp_path / str(step))
        writer(oled, "a", step).wait()
        if (oled.folder / ".oled" / "journal").exists():
            break
    oled.append('2026-02-20 * "mine"\n  Assets:Cash -1 USD\n  Expenses:Food\n', "2026/2026-02.beancount")
    assert (count(oled), oled.errors()) == (6, [])


def test_eight_writers_lose_nothing_and_readers_see_no_half(ledger):
    writers = [writer(ledger, ",".join(f"w{number}x{turn}" for turn in range(3))) for number in range(8)]
    while any(process.poll() is None for process in writers):
        row = ledger("status").row
        assert (row["counts"]["transactions"] - 2) % 3 == 0
        assert row["net_worth"]["assets"]["USD"] == -8 - row["counts"]["transactions"]
    assert [process.stderr.read() for process in writers] == [b""] * 8
    assert (count(ledger), ledger.errors(), ledger.git("status", "--porcelain")) == (2 + 8 * 9, [], "")


def test_a_writer_gives_up_only_after_the_stated_wait(ledger, monkeypatch):
    monkeypatch.setattr(lock, "WAIT_SECONDS", 0.1)
    with lock.held(ledger.folder / ".oled"):
        assert count(ledger) == 2
        with pytest.raises(Busy, match=r"0\.1 s"):
            write(ledger.config_path, "a")


def test_a_full_disk_loses_nothing(ledger):
    ledger.append("; " + "x" * 400_000 + "\n", "2026/2026-02.beancount")
    before = ledger.text()

    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    assert writer(ledger, "a", preexec_fn=small_disk).wait() != 0
    assert (ledger.text(), count(ledger), list(ledger.folder.rglob("*.oled-new"))) == (before, 2, [])
    write(ledger.config_path, "a")
    assert count(ledger) == 5


def test_a_read_only_folder_can_be_read_and_refuses_writes(ledger):
    # Root ignores permissions unless it gives up the right to.
    unprivileged = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    ledger.append('2026-02-20 * "mine"\n  Assets:Cash -1 USD\n  Expenses:Food\n')
    before, paths = ledger.text(), [ledger.config_path.parent, *ledger.config_path.parent.rglob("*")]
    for path in paths:
        path.chmod(0o500)
    read, written = (
        subprocess.run([*unprivileged, *ledger.argv(word)], capture_output=True) for word in ("status", "undo")
    )
    for path in paths:
        path.chmod(0o700)
    assert b'"transactions":3' in read.stdout
    assert (written.returncode, b"permissions" in written.stderr, ledger.text()) == (3, True, before)


@pytest.mark.parametrize("obstacle", ["hooks/pre-commit", "index.lock"])
def test_when_git_refuses_the_change_stands_and_undo_does_not_take_an_older_one(ledger, obstacle):
    path = ledger.folder / ".git" / obstacle
    path.parent.mkdir(exist_ok=True)
    path.write_text("#!/bin/sh\necho no >&2; exit 1\n")
    path.chmod(0o700)
    with ledger.books() as books:
        with books.store.change("Third") as change:
            change.add(spend("2026-02-06", "6"))
        assert "git did not commit" in books.store.warnings[0]
    path.unlink()
    assert "never reached git" in ledger("undo", code=6).error["message"]
    write(ledger.config_path, "a")
    assert (count(ledger), ledger.git("status", "--porcelain")) == (6, "")


def test_a_git_hook_may_run_oled_check(ledger):
    hook = ledger.folder / ".git" / "hooks" / "pre-commit"
    hook.parent.mkdir(exist_ok=True)
    hook.write_text(f"#!/bin/sh\n{shlex.join(ledger.argv('check'))} > .git/verdict\n")
    hook.chmod(0o700)
    write(ledger.config_path, "a")
    assert ('"ok":true' in (ledger.folder / ".git" / "verdict").read_text(), ledger.git("status", "-s")) == (True, "")


def test_a_merge_in_progress_stops_writes_and_its_markers_stop_reads(ledger):
    path = ledger.folder / "2026/2026-02.beancount"
    original = path.read_text()
    for branch, word in (("theirs", "Tea"), ("ours", "Cocoa")):
        ledger.git("checkout", "--quiet", "-b", branch, "main")
        path.write_text(original.replace("Coffee", word))
        ledger.git("commit", "--all", "--message=Reword")
    with pytest.raises(subprocess.CalledProcessError):
        ledger.git("merge", "theirs")
    row = ledger("status").row
    assert (row["net_worth"], "2026-02.beancount" in row["db"]["error"]) == (None, True)
    path.write_text(original)
    with pytest.raises(NotReady, match="merge"):
        write(ledger.config_path, "a")


def test_without_git_everything_but_history_works(bare, monkeypatch):
    monkeypatch.setenv("PATH", "")
    bare("config", "--init")
    bare.append("1970-01-01 open Assets:Cash\n1970-01-01 open Expenses:Food\n")
    write(bare.config_path, "a")
    assert (count(bare), "install git" in bare("undo", code=3).error["hint"]) == (3, True)


def test_a_repository_further_up_that_does_not_track_the_ledger_is_left_alone(ledger, home):
    shutil.rmtree(ledger.folder / ".git")
    subprocess.run(["git", "init", "--quiet"], cwd=home, check=True)
    write(ledger.config_path, "a")
    assert ledger.git("ls-files") == ""


@pytest.mark.parametrize("damage", ["deleted", "garbage", "pages", "older"])
def test_a_damaged_index_is_rebuilt(ledger, damage):
    path = ledger.config.index_path
    content = path.read_bytes()
    if damage == "deleted":
        shutil.rmtree(path.parent)
    elif damage == "older":
        with contextlib.closing(sqlite3.connect(path)) as connection:
            connection.executescript("DROP TABLE marks; PRAGMA user_version = 0")
    else:
        kept = 4096 if damage == "pages" else 0
        path.write_bytes(content[:kept] + b"\xa5" * (len(content) - kept))
    assert count(ledger) == 2


def test_an_edit_that_keeps_the_size_and_the_time_is_seen(ledger):
    path = ledger.folder / "2026/2026-02.beancount"
    assert count(ledger) == 2
    before = path.stat()
    path.write_text(path.read_text().replace("5 USD", "7 USD"))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert ledger("status").row["net_worth"]["assets"] == {"USD": -12}


def test_another_branch_is_another_ledger(ledger):
    ledger.git("branch", "before")
    write(ledger.config_path, "a")
    ledger.git("checkout", "--quiet", "before")
    assert count(ledger) == 2
    ledger.git("checkout", "--quiet", "main")
    assert count(ledger) == 5


def test_odd_paths_in_a_locale_that_is_not_utf8(tmp_path):
    oled = Oled(tmp_path / "my [1] บัญชี" / "config.json")
    environment = {**os.environ, "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    oled.process("config", "--init", env=environment)
    oled.append('1970-01-01 open Assets:Cash\n1970-01-01 open Expenses:Food\n  name: "食費"\n')
    assert writer(oled, "a", env=environment).wait() == 0
    assert oled.process("status", env=environment).row["counts"]["transactions"] == 3
    assert (count(oled), oled.errors()) == (3, [])
    oled.process("undo", env=environment)
    assert count(oled) == 0


def test_a_pickle_cache_is_never_loaded(ledger, tmp_path):
    class Trap:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "unpickled"),)

    (ledger.folder / ".main.beancount.picklecache").write_bytes(pickle.dumps(Trap()))
    shutil.rmtree(ledger.config.cache_dir)
    for words in (["status"], ["check"]):
        ledger.process(*words)
    assert not (tmp_path / "unpickled").exists()
