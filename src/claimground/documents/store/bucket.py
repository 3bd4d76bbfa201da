"""A corpus's place on S3, with a copy of its current file in the cache."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from claimground.documents.models import require
from claimground.documents.store.folder import POINTER, Folder, flush
from claimground.errors import InputError, Unavailable
from claimground.home import cache_dir

_ABSENT = ("NoSuchKey", "404")
_OVERTAKEN = ("PreconditionFailed", "ConditionalRequestConflict")


class _Overtaken(Exception):
    """Another writer moved the pointer first."""


class Bucket(Folder):
    trusted_seconds = 2.0

    def __init__(self, bucket: str, prefix: str) -> None:
        self._bucket, self._prefix = bucket, f"{prefix}/".lstrip("/")
        name = f"s3://{bucket}/{prefix}".rstrip("/")
        server = os.environ.get("AWS_ENDPOINT_URL_S3") or os.environ.get("AWS_ENDPOINT_URL")
        digest = hashlib.sha256(ascii((server, name)).encode()).hexdigest()
        super().__init__(name, name, cache_dir() / "corpora" / digest[:16])

    @cached_property
    def _client(self) -> Any:
        config = require("botocore.config").Config(
            connect_timeout=10, retries={"mode": "standard", "total_max_attempts": 3}
        )
        try:
            return require("boto3").session.Session().client("s3", config=config)
        except ValueError as error:
            raise InputError(f"cannot use {self.name}: {error}") from None

    @contextmanager
    def _asking(self) -> Iterator[Any]:
        errors, transfers = require("botocore.exceptions"), require("boto3.exceptions")
        try:
            yield self._client
        except errors.ClientError as error:
            code = error.response.get("Error", {}).get("Code")
            if code in _ABSENT:
                raise FileNotFoundError from None
            if code in _OVERTAKEN:
                raise _Overtaken from None
            if code == "NoSuchBucket":
                raise InputError(f"cannot use {self.name}: there is no such bucket") from None
            raise Unavailable(f"cannot use {self.name}: {error}") from None
        except errors.ParamValidationError:
            raise InputError(
                f"{self.name} is not an address of the form s3://bucket/path"
            ) from None
        except errors.NoCredentialsError:
            raise Unavailable(
                f"cannot use {self.name}: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
            ) from None
        except (errors.BotoCoreError, transfers.Boto3Error) as error:
            raise Unavailable(f"cannot use {self.name}: {error}") from None

    def _object(self, name: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + name}

    def _tagged_pointer(self) -> tuple[bytes | None, str]:
        with suppress(FileNotFoundError), self._asking() as client:
            reply = client.get_object(**self._object(POINTER))
            return reply["Body"].read(), reply["ETag"]
        return None, ""

    def pointer(self) -> bytes | None:
        return self._tagged_pointer()[0]

    def fetch(self, name: str) -> Path:
        def download(file: Path) -> None:
            with file.open("wb") as stream, self._asking() as client:
                client.download_fileobj(**self._object(name), Fileobj=stream)

        if not (self.path / name).exists():
            self._cache(name, download)
        return super().fetch(name)

    def _cache(self, name: str, fill: Callable[[Path], object]) -> None:
        """Keeps one copy, which one process makes while the others wait."""
        self.path.mkdir(parents=True, exist_ok=True)
        with require("filelock").FileLock(self.path / "cache.lock"):
            if (self.path / name).exists():
                return
            for older in self.path.glob("corpus.*.sqlite"):
                super().delete(older.name)
            part = self.path / "cache.part"
            try:
                fill(part)
                flush(part)
                part.replace(self.path / name)
            finally:
                part.unlink(missing_ok=True)

    def publish(self, draft: Path, name: str, pointer: bytes, expected: bytes | None) -> bool:
        with self._asking() as client:
            client.upload_file(**self._object(name), Filename=str(draft))
        found, tag = self._tagged_pointer()
        if found == expected:
            condition = {"IfMatch": tag} if found else {"IfNoneMatch": "*"}
            with suppress(_Overtaken), self._asking() as client:
                client.put_object(**self._object(POINTER), Body=pointer, **condition)
                self._cache(name, draft.replace)
                return True
        return False

    def names(self) -> list[str]:
        with self._asking() as client:
            reply = client.list_objects_v2(Bucket=self._bucket, Prefix=f"{self._prefix}corpus.")
        return [each["Key"].removeprefix(self._prefix) for each in reply.get("Contents", ())]

    def delete(self, name: str) -> None:
        with self._asking() as client:
            client.delete_object(**self._object(name))
