"""What the benchmarks share."""
import contextlib
import os
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path


class NotMounted(Exception):
    pass


class Mount:
    """A server in the foreground, so that it can be waited for and measured."""

    def __init__(self, *command: str | Path) -> None:
        self.start = time.perf_counter()
        self.server = subprocess.Popen([*command, "-f"])

    def age(self) -> float:
        return time.perf_counter() - self.start

    def figure(self, file: str, key: str) -> int:
        return int(re.findall(key + r":\s*(\d+)", Path(f"/proc/{self.server.pid}/{file}").read_text())[0])


@contextlib.contextmanager
def mounted(point: Path, *command: str | Path) -> Iterator[Mount]:
    mount = Mount(*command, point)
    try:
        while not os.path.ismount(point):
            if mount.server.poll() is not None:
                raise NotMounted(f"{command[0]} did not mount")
            time.sleep(0.0002)
        yield mount
    finally:
        subprocess.run(["fusermount3", "-uq", point], check=False)
        mount.server.wait()


def quietly(*command: str | Path, folder: Path | None = None) -> None:
    done = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(f"{command[0]} failed: {done.stderr.decode(errors='replace')}")


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def alternate(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """The median of each measure, after one round that only warms up."""
    times = [[measure() for measure in measures] for _ in range(rounds + 1)]
    return [statistics.median(column) for column in zip(*times[1:])]


def list_files(root: Path) -> list[str]:
    return sorted(os.path.join(folder, name) for folder, _, names in os.walk(root) for name in names)


def read_file(path: str, room: bytearray) -> None:
    with open(path, "rb", buffering=0) as file:
        while file.readinto(room):
            pass


def read_tree(root: Path) -> None:
    """Opens each folder just before it reads it."""
    room = bytearray(1 << 20)
    for folder, _, names in os.walk(root):
        for name in names:
            read_file(os.path.join(folder, name), room)
