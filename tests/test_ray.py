"""The Ray engine, on a local instance and on a real cluster of two nodes on loopback."""

import ipaddress
import json
import os
import secrets
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import psutil
import pytest
from chat_server import items
from long_runs import have_ended, running, save_batch, saved_rows, until

CLUSTER = """
import sys
from claimground.engines.ray_session import kept_private
with kept_private():
    from ray.cluster_utils import Cluster
    cluster = Cluster()
    size = {"num_cpus": 1, "object_store_memory": 200_000_000}
    cluster.add_node(**size, include_dashboard=False)
    second = cluster.add_node(**size)
    print(cluster.address, second.all_processes["raylet"][0].process.pid, flush=True)
    sys.stdin.read()
    cluster.shutdown()
"""


@pytest.fixture(scope="module")
def scratch():
    """Ray puts sockets there, whose paths must be short."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        # At Ray's usual low priority, its workers would starve on a busy machine.
        yield {"RAY_TMPDIR": folder, "RAY_worker_niceness": "0"}


@pytest.fixture(scope="module")
def cluster(scratch):
    """The variables that reach it, and the process that is its second node."""
    env = {**os.environ, **scratch, "RAY_AUTH_TOKEN": secrets.token_hex()}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", CLUSTER], env=env, **pipes) as process:
        address, pid = next(line for line in process.stdout if line[0] != "[").split()
        yield {**env, "RAY_ADDRESS": address}, psutil.Process(int(pid))


def command_of(process):
    with suppress(psutil.NoSuchProcess):
        return " ".join(process.cmdline())
    return ""


def actors_of(process):
    return [each for each in process.children(True) if "MapWorker" in command_of(each)]


def test_a_local_instance_stays_on_loopback_and_ends_with_the_run(run, tmp_path, scratch):
    batch, target = save_batch(tmp_path / "b.jsonl", 2000), tmp_path / "out.jsonl"
    env = {**os.environ, **scratch, "RAY_ADDRESS": ""}
    arguments = ["fix", batch, "-o", target, "--engine", "ray", "--workers", 1]
    with running(tmp_path, *arguments, env=env) as process:
        until(lambda: saved_rows(target))
        process.suspend()
        children = process.children(recursive=True)
        ours = {each.pid for each in [process, *children]}
        sockets = [each for each in psutil.net_connections() if each.pid in ours]
        commands = " ".join(map(command_of, children))
        process.resume()
        assert process.wait() == 0
    hosts = {end.ip.removeprefix("::ffff:") for each in sockets for end in each[3:5] if end}
    assert hosts
    assert all(ipaddress.ip_address(host).is_loopback for host in hosts)
    assert "gcs_server" in commands
    assert "dashboard.py" not in commands  # it would call the clouds' metadata addresses
    until(lambda: have_ended(children))
    assert target.read_text() == run("fix", batch, "-f", "jsonl", "--workers", 1).stdout


def test_a_cluster_that_does_not_answer_is_unavailable(run, tmp_path):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        env = {"RAY_ADDRESS": f"127.0.0.1:{deaf.getsockname()[1]}"}
        done = run("check", save_batch(tmp_path / "b.jsonl", 1), "--engine", "ray", env=env)
    assert done.returncode == 3
    assert done.stderr.startswith("claimground: cannot use Ray at 127.0.0.1")


def test_a_node_with_other_references_is_refused(run, tmp_path, cluster):
    env = {**cluster[0], "CLAIMGROUND_HOME": str(tmp_path / "home")}
    table = Path(__file__).parents[1] / "examples" / "references.csv"
    assert run("refs", "import", table, env=env).returncode == 0
    done = run("check", save_batch(tmp_path / "b.jsonl", 1), "--engine", "ray", env=env)
    assert (done.returncode, done.stdout) == (2, "")
    assert "has other references" in done.stderr.splitlines()[-1]


def test_actors_on_two_nodes_share_one_cap_on_calls(run, tmp_path, cluster, chat):
    chat.play(items())
    rows = ({"answer": f"Output rose {n}%.", "contexts": ["Output fell."]} for n in range(40))
    (tmp_path / "b.jsonl").write_text("\n".join(map(json.dumps, rows)))
    options = ["--judge", "llm", *chat.options, "--max-calls", 25, "--engine", "ray"]
    done = run("check", "b.jsonl", "-f", "jsonl", *options, env=cluster[0])
    assert (len(done.stdout.splitlines()), len(chat.requests)) == (40, 25)
    assert done.stderr.splitlines()[-1].startswith("25 model calls")


def test_no_row_is_lost_or_doubled_when_a_worker_and_then_its_node_die(run, tmp_path, cluster):
    env, node = cluster
    batch, target = save_batch(tmp_path / "b.jsonl", 10_000), tmp_path / "out.jsonl"
    with running(tmp_path, "check", batch, "-o", target, "--engine", "ray", env=env) as process:
        until(lambda: saved_rows(target) > 100)
        (first,) = until(lambda: actors_of(node))
        first.kill()
        until(lambda: set(actors_of(node)) - {first})
        assert not target.exists()
        node.terminate()
        printed, notes = process.communicate(timeout=300)
    assert (printed, process.returncode) == ("", 1), notes
    assert target.read_text() == run("check", batch, "-f", "jsonl").stdout
