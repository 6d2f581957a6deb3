"""Analysis that is kept between runs, in the cache, so that nothing is searched twice.

An entry is a file whose name is a hash of all that its findings depend on. One that cannot be read
or written costs only a search, so no error here stops a review.
"""

import hashlib
import json
import os
import time
import zlib
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from coachwhip.build_name import build_name
from coachwhip.driver.limits import Limits
from coachwhip.evaluation.network_file import BUILT_IN
from coachwhip.native.cache import cache_folder
from coachwhip.review.accuracy import SCORE_SCALE
from coachwhip.review.findings import Finding
from coachwhip.review.stored_findings import packed, unpacked

FORMAT_VERSION = 1
ENDING = ".findings"
UNUSED_LIFETIME = 180 * 24 * 3600  # Seconds.


def archive_folder() -> Path:
    return Path(os.environ.get("COACHWHIP_ANALYSIS") or cache_folder() / "analysis")


class Archive:
    def __init__(self, limits: Limits, settings: Mapping[str, object]) -> None:
        """For this build's searches, with these limits and with engines of these settings."""
        files = [_stamp_of(each) for each in (str(BUILT_IN), *settings.values())]
        engine = (build_name(), SCORE_SCALE, sorted(settings.items()), sorted(files))
        self._terms = repr((FORMAT_VERSION, engine, limits))
        self._folder = archive_folder()

    def get(self, subject: str) -> list[Finding] | None:
        path = self._path_of(subject)
        with suppress(OSError, zlib.error):
            records = json.loads(zlib.decompress(path.read_bytes()))
            with suppress(OSError):
                os.utime(path)  # Marks it as in use.
            return list(map(unpacked, records))
        return None

    def put(self, subject: str, findings: Sequence[Finding]) -> None:
        """An entry that a kill cuts short fails zlib's checksum."""
        contents = zlib.compress(json.dumps(list(map(packed, findings))).encode())
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._path_of(subject).write_bytes(contents)

    def remove_unused(self) -> None:
        with suppress(OSError), os.scandir(self._folder) as entries:
            for entry in entries:
                is_old = time.time() - entry.stat().st_mtime > UNUSED_LIFETIME
                if is_old and entry.name.endswith(ENDING):
                    Path(entry).unlink()

    def _path_of(self, subject: str) -> Path:
        name = hashlib.sha256(f"{self._terms} {subject}".encode()).hexdigest()
        return self._folder / (name + ENDING)


def _stamp_of(setting: object) -> str:
    """Tells when a network, or a folder of tables, has changed under the same name."""
    stamps = []
    for name in setting.split(os.pathsep) if isinstance(setting, str) and setting else ():
        with suppress(OSError):
            status = Path(name).stat()
            stamps.append((status.st_size, status.st_mtime_ns))
    return repr(stamps)
