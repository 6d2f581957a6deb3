"""Builds the executable for this system: a folder and its archive, or one file."""

import argparse
import platform
import shutil
import subprocess
import sys
from pathlib import Path

from coachwhip.errors import CoachwhipError, CompileError
from coachwhip.native.variants import Variant
from coachwhip.version import __version__
from shipping.places import DOCUMENTS, ROOT, SCRIPTS, SUFFIX, SYSTEM, WORK


def parse_arguments(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m shipping.executable", description=__doc__)
    add = parser.add_argument
    add("--output", type=Path, default=ROOT / "dist", help="the folder to build in (default: dist)")
    add("--one-file", type=Path, metavar="NAME", help="build this one file instead")
    add("--network", type=Path, help="a network file to build in, in place of the default")
    add("--variant", type=Variant, choices=[Variant.RELEASE, Variant.TUNE], default="release")
    options = parser.parse_args(arguments)
    if options.network and not options.network.is_file():
        parser.error(f"there is no network at {options.network}")
    if options.one_file and options.one_file.is_dir():
        parser.error(f"{options.one_file} is a folder: choose another name")
    if SYSTEM not in ("linux", "windows") or platform.machine() not in ("x86_64", "AMD64"):
        parser.error("the executable is for Linux and Windows on x86-64: use pip on this system")
    return options


def run_pyinstaller(output: Path) -> None:
    import PyInstaller.__main__

    flags = ["--noconfirm", "--log-level=WARN", f"--workpath={WORK}", f"--distpath={output}"]
    PyInstaller.__main__.run([*flags, str(SCRIPTS / "coachwhip.spec"), "--", *sys.argv[1:]])


def check_that_it_plays(program: Path) -> None:
    done = subprocess.run(
        [program], input="go depth 2\n", capture_output=True, text=True, timeout=120
    )
    if done.returncode or "info depth 2" not in done.stdout:
        raise CompileError(f"the executable does not play: {(done.stdout + done.stderr).strip()}")


def build_one_file(target: Path) -> None:
    run_pyinstaller(WORK / "one-file")
    program = WORK / "one-file" / f"coachwhip{SUFFIX}"
    check_that_it_plays(program)
    target = target.with_name(target.name.removesuffix(SUFFIX) + SUFFIX)
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.move(program, target)
    print(f"{target}: {target.stat().st_size / 1e6:.1f} MB")


def build_folder(output: Path) -> None:
    run_pyinstaller(output)
    folder = output / "coachwhip"
    shutil.copytree(DOCUMENTS, folder, dirs_exist_ok=True)
    check_that_it_plays(folder / f"coachwhip{SUFFIX}")
    name = output / f"coachwhip-{__version__}-{SYSTEM}-x86-64"
    kind = "zip" if SYSTEM == "windows" else "gztar"
    archive = Path(shutil.make_archive(str(name), kind, output, folder.name))
    size = sum(path.lstat().st_size for path in folder.rglob("*") if path.is_file())
    print(f"{folder}: {size / 1e6:.1f} MB\n{archive}: {archive.stat().st_size / 1e6:.1f} MB")


def main() -> None:
    options = parse_arguments(sys.argv[1:])
    try:
        if options.one_file:
            build_one_file(options.one_file)
        else:
            build_folder(options.output.resolve())
    except (CoachwhipError, OSError, subprocess.SubprocessError) as error:
        sys.exit(f"cannot build the executable: {error}")


if __name__ == "__main__":
    main()
