import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import psutil
import pytest
from tagging_support import KG, prose

from kg.errors import InputError
from kg.jobs import parts, work

METHOD = ("--method", "ppr")


def wait_until(condition, process):
    deadline = time.monotonic() + 120
    while not condition():
        assert process.poll() is None, "the process ended too soon"
        assert time.monotonic() < deadline
        time.sleep(0.02)


def stored_parts():
    return sorted(Path("out.jsonl.parts").glob("[0-9]*.gz"))


@pytest.mark.parametrize(
    ("format", "method", "size"), [("jsonl", "neural", 60_000), ("table", "combined", 200_000)]
)
def test_workers_change_no_byte(tag, format, method, size):
    Path("big.txt").write_text(prose(size), "utf-8")
    Path("rows.csv").write_text("id,text\n" + "".join(f"{n},dogs chase {n} cats\n" for n in range(300)))
    arguments = "-i", "big.txt", "-i", "rows.csv", "-f", format, "--method", method
    assert tag(*arguments, "--jobs", 2).stdout_bytes == tag(*arguments).stdout_bytes


def test_a_fault_in_a_worker_is_a_plain_message(tag):
    with pytest.raises(InputError, match="nonsense"):
        tag("dogs", "--jobs", 2, "--method", "nonsense")


def test_a_killed_job_leaves_the_older_output_and_no_workers(tag):
    Path("out.jsonl").write_text("older")
    with subprocess.Popen(
        [*KG, "tag", "--jobs", "2", "-o", "out.jsonl", *METHOD], stdin=subprocess.PIPE
    ) as job:
        job.stdin.write(prose(800_000).encode())
        job.stdin.flush()
        wait_until(lambda: any(path.stat().st_size for path in Path().glob(".out*")), job)
        workers = psutil.Process(job.pid).children()
        job.kill()
    assert len(workers) >= 2
    deadline = time.monotonic() + 20
    while any(map(running, workers)):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    assert Path("out.jsonl").read_text() == "older"


def running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.fixture
def stopped(tag, monkeypatch):
    """A resumable job that was interrupted after two of its parts; gives its arguments."""
    monkeypatch.setattr(parts, "PART_SIZE", 5000)
    Path("a.txt").write_text(prose(20_000), "utf-8")
    arguments = "-i", "a.txt", "-o", "out.jsonl", "--resumable", *METHOD
    render = work.ThisProcess.render

    def interrupted(*work):
        if len(stored_parts()) == 2:
            raise KeyboardInterrupt
        return render(*work)

    with monkeypatch.context() as patch:
        patch.setattr(work.ThisProcess, "render", interrupted)
        tag(*arguments, status=1)
    assert not Path("out.jsonl").exists()
    return arguments


def test_a_stopped_job_resumes_with_its_own_snapshot(tag, stopped, monkeypatch):
    whole = tag("-i", "a.txt", "-f", "jsonl", *METHOD)
    monkeypatch.setenv("KG_HOME", str(Path("home-with-no-snapshot").absolute()))
    assert tag(*stopped).stderr == whole.stderr.strip() + " Resumed after 2 parts.\n"
    assert Path("out.jsonl").read_bytes() == whole.stdout_bytes
    assert not Path("out.jsonl.parts").exists()


def test_a_resume_refuses_other_input_or_options_and_redoes_a_damaged_part(tag, stopped):
    with pytest.raises(InputError, match="had other options"):
        tag(*stopped, "--min-confidence", 0.5)
    shutil.copy("a.txt", "original")
    for text, difference in ("Changed. " + prose(20_000), "other input"), ("", "more input"):
        Path("a.txt").write_text(text, "utf-8")
        with pytest.raises(InputError, match=difference):
            tag(*stopped)
    shutil.copy("original", "a.txt")
    stored_parts()[0].write_bytes(stored_parts()[0].read_bytes()[:-9])
    with pytest.raises(InputError, match="was damaged"):
        tag(*stopped)
    tag(*stopped)
    assert Path("out.jsonl").read_bytes() == tag("-i", "a.txt", "-f", "jsonl", *METHOD).stdout_bytes


def test_a_users_folder_is_not_taken_for_parts(tag):
    Path("out.jsonl.parts/mine").mkdir(parents=True)
    with pytest.raises(InputError, match="in the way"):
        tag("dogs", "-o", "out.jsonl", "--resumable")


@pytest.fixture
def spawn(tmp_path, full_home):
    """Starts a process with a home of its own, empty but for compiled code, and ends it after the test."""
    with ExitStack() as stack:

        def start(name, *command):
            shutil.copytree(full_home.home / "kernels", tmp_path / name / "home/kernels")
            env = os.environ | dict.fromkeys(("KG_HOME", "KG_CACHE"), str(tmp_path / name / "home"))
            env["DASK_TEMPORARY_DIRECTORY"] = str(tmp_path / name)
            log = stack.enter_context((tmp_path / f"{name}.log").open("w"))
            process = stack.enter_context(subprocess.Popen(command, env=env, stderr=log))
            stack.callback(process.kill)
            return process

        yield start


def test_a_cluster_survives_a_killed_worker_and_a_killed_job(tag, spawn):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    address = f"tcp://127.0.0.1:{port}"
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    spawn("scheduler", sys.executable, "-m", "distributed.cli.dask_scheduler", "--port", str(port), *local)

    def worker(name):
        module = "distributed.cli.dask_worker"
        return spawn(name, sys.executable, "-m", module, address, "--no-nanny", "--nthreads", "1", *local)

    def delivered(name):
        return list(Path(name).glob("**/sensegraph/*/manifest.json"))

    first = worker("first")
    Path("a.txt").write_text(prose(2_500_000), "utf-8")
    arguments = ["-i", "a.txt", "--min-confidence", "0.9", *METHOD]
    on_cluster = [*arguments, "-o", "out.jsonl", "--scheduler", address]
    with subprocess.Popen([*KG, "tag", *on_cluster]) as job:
        try:
            wait_until(stored_parts, job)
            first.kill()
            worker("second")  # it joins late, so the snapshot must follow it
            wait_until(lambda: delivered("second"), job)
            done = len(stored_parts())
            wait_until(lambda: len(stored_parts()) > done, job)
        finally:
            job.kill()
    (manifest,) = delivered("second")
    arrival = manifest.stat().st_mtime_ns

    assert "Resumed after" in tag(*on_cluster).stderr
    assert Path("out.jsonl").read_bytes() == tag(*arguments, "-f", "jsonl").stdout_bytes
    assert [path.stat().st_mtime_ns for path in delivered("second")] == [arrival]
    assert [path.name for path in Path("second/home").iterdir()] == ["kernels"]


@pytest.mark.parametrize("address", ["nonsense://x", "no-port"])
def test_a_malformed_address_is_named(tag, address):
    with pytest.raises(InputError, match=address):
        tag("dogs", "--scheduler", address)


def test_an_absent_scheduler_is_named(tag, monkeypatch):
    monkeypatch.setattr("kg.jobs.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with pytest.raises(InputError, match="no Dask scheduler answers"):
            tag("dogs", "--scheduler", f"tcp://127.0.0.1:{unused.getsockname()[1]}")
