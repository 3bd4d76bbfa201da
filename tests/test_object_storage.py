"""A corpus on a real S3 server: SeaweedFS, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
import uuid
from contextlib import ExitStack
from pathlib import Path

import boto3
import pytest
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from claimground import Corpus, InputError
from claimground.documents.store.bucket import Bucket
from claimground.errors import Unavailable

pytestmark = pytest.mark.skipif(not shutil.which("weed"), reason="needs SeaweedFS")

KEY, SECRET, BUCKET = "tester", "not-a-secret", "library"


def free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


def seaweed(folder):
    """Its command, and the address of its S3 service."""
    identity = {"name": "tester", "credentials": [{"accessKey": KEY, "secretKey": SECRET}]}
    config = {"identities": [{**identity, "actions": ["Admin", "Read", "Write", "List"]}]}
    (folder / "s3.json").write_text(json.dumps(config))
    names = [
        f"{part}.port{kind}"
        for part in ("master", "volume", "filer", "s3")
        for kind in ("", ".grpc")
    ]
    ports = dict(zip(names, free_ports(len(names)), strict=True))
    options = """-s3 -s3.config=s3.json -dir=. -ip=127.0.0.1 -ip.bind=127.0.0.1 -s3.port.iceberg=0
        -master.telemetry=false -master.peers=none -master.volumeSizeLimitMB=256 -volume.max=30
        -filer.localSocket=filer.sock -s3.localSocket=s3.sock""".split()
    options += [f"-{name}={port}" for name, port in ports.items()]
    return ["weed", "server", *options], f"http://127.0.0.1:{ports['s3.port']}"


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    folder = tmp_path_factory.mktemp("seaweed")
    command, address = seaweed(folder)
    with pytest.MonkeyPatch.context() as patch, (folder / "log").open("wb") as log:
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            patch.delenv(name)
        server = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        try:
            for name, value in {
                "ACCESS_KEY_ID": KEY,
                "SECRET_ACCESS_KEY": SECRET,
                "DEFAULT_REGION": "us-east-1",
                "ENDPOINT_URL": address,
                "EC2_METADATA_DISABLED": "true",
                "CONFIG_FILE": folder / "none",
                "SHARED_CREDENTIALS_FILE": folder / "none",
            }.items():
                patch.setenv(f"AWS_{name}", str(value))
            client = boto3.session.Session().client(
                "s3", config=Config(retries={"max_attempts": 0})
            )
            deadline = time.monotonic() + 90
            while not is_ready(client):
                assert server.poll() is None and time.monotonic() < deadline, log.name
                time.sleep(0.2)
            yield client
        finally:
            server.kill()
            server.wait()


def is_ready(client):
    try:
        if not client.list_buckets()["Buckets"]:
            client.create_bucket(Bucket=BUCKET)
        client.put_object(Bucket=BUCKET, Key="ready", Body=b"yes")
    except (BotoCoreError, ClientError):
        return False
    return True


@pytest.fixture
def address(s3, home):
    return f"s3://{BUCKET}/team a/{uuid.uuid4().hex}"


@pytest.fixture
def notes(tmp_path):
    texts = {
        "oil": "Brent averaged $80 in 2024.",
        "wind": "Wind rose by 12%.",
        "coal": "Coal fell.",
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.md").write_text(text)
    return {name: tmp_path / f"{name}.md" for name in texts}


def objects(s3, address):
    listing = s3.list_objects_v2(Bucket=BUCKET, Prefix=address.split("/", 3)[3])
    return sorted(each["Key"] for each in listing.get("Contents", ()))


def held(address):
    return [Path(each.document).stem for each in Corpus(address).documents()]


def elsewhere(folder, *arguments):
    """The command as on another machine, which shares no cache and no lock with this one."""
    return subprocess.Popen(
        [sys.executable, "-m", "claimground", *map(str, arguments)],
        env={**os.environ, "CLAIMGROUND_HOME": str(folder)},
    )


def test_every_command_takes_an_address(run, address, notes, tmp_path):
    assert run("index", "oil.md", "wind.md", "--corpus", address).returncode == 0
    other = {"CLAIMGROUND_HOME": str(tmp_path / "other")}
    assert "wind.md" in run("search", "wind", "-k", 1, "--corpus", f"{address}/", env=other).stdout
    done = run("check", "--corpus", address, "-f", "json", stdin="Brent averaged $80 in 2024.")
    assert [claim["verdict"] for claim in json.loads(done.stdout)["claims"]] == ["supported"]
    assert "Brent" in run("corpus", "export", "--corpus", address).stdout
    assert run("corpus", "remove", "oil.md", "--corpus", address).returncode == 0
    assert run("corpus", "list", "--corpus", address, env=other).stdout.endswith("1 document\n")
    assert not list(tmp_path.glob("s3*"))


def test_it_searches_as_a_folder_does_and_keeps_one_file(s3, address, notes, home, tmp_path):
    remote, local = Corpus(Path(address)), Corpus(tmp_path / "corpus")
    for corpus in (remote, local):
        corpus.index([notes["oil"], notes["wind"]])
        corpus.index(notes["coal"])
        corpus.remove("oil.md")
    assert remote.search("wind power") == local.search("wind power")
    stored, _ = objects(s3, address)
    (cached,) = home.rglob("*.sqlite")
    assert s3.get_object(Bucket=BUCKET, Key=stored)["Body"].read() == cached.read_bytes()
    assert b"Brent" not in cached.read_bytes()
    version = remote.version()
    assert remote.index(notes["coal"]).unchanged and remote.version() == version


def test_a_reader_follows_an_update_from_elsewhere(address, notes, tmp_path, monkeypatch):
    monkeypatch.setattr(Bucket, "trusted_seconds", 0)
    corpus = Corpus(address)
    corpus.index(notes["oil"])
    assert len(corpus.search("energy")) == 1
    assert elsewhere(tmp_path / "b", "index", notes["wind"], "--corpus", address).wait() == 0
    assert len(corpus.search("energy")) == 2


@pytest.mark.parametrize("is_new", [True, False])
def test_a_writer_overtaken_at_the_last_moment_loses_nothing(s3, address, notes, tmp_path, is_new):
    corpus, rivals = Corpus(address), []
    if not is_new:
        corpus.index(notes["coal"])

    def overtake(params, **_):
        if params["Key"].endswith("corpus.json") and not rivals:
            rivals.append(elsewhere(tmp_path / "b", "index", notes["wind"], "--corpus", address))
            assert rivals[0].wait() == 0

    corpus._place._client.meta.events.register("provide-client-params.s3.PutObject", overtake)
    assert corpus.index(notes["oil"]).added and rivals
    assert held(address) == ["coal", "oil", "wind"][is_new:]
    assert len(objects(s3, address)) == 2


def test_writers_on_several_machines_at_once(address, notes, tmp_path):
    writers = [
        elsewhere(tmp_path / name, "index", file, "--corpus", address)
        for name, file in notes.items()
    ]
    assert [each.wait() for each in writers] == [0, 0, 0]
    assert held(address) == ["coal", "oil", "wind"]


def test_faults_are_named(s3, address, notes, monkeypatch):
    for place, message in [
        (address, "is not a corpus"),
        ("s3://absent/corpus", "there is no such bucket"),
        ("s3://no spaces/corpus", "is not an address"),
    ]:
        with pytest.raises(InputError, match=message):
            Corpus(place).search("wind")
    Corpus(address).index(notes["oil"])
    s3.put_object(Bucket=BUCKET, Key=objects(s3, address)[1], Body=b'{"format": 2}')
    with pytest.raises(InputError, match="has format 2"):
        Corpus(address).search("wind")
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "wrong")
    with pytest.raises(Unavailable, match="SignatureDoesNotMatch"):
        Corpus(address).search("wind")


def test_a_server_that_is_down_is_unavailable(s3, run, home):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        env = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{closed.getsockname()[1]}"}
        done = run("search", "wind", "--corpus", "s3://library/corpus", env=env)
    assert (done.returncode, done.stderr.count("\n")) == (3, 1)
