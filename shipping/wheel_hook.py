"""Stamps a wheel or a source archive with its commit, and runs numba while a wheel is built.

The first start then has only LLVM's backend to run.
"""

import sys
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BuildHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":  # Its sources will change.
            return
        source_root = Path(self.root, "engine")
        sys.path[:0] = [str(source_root), self.root]
        from shipping.stamp import write_stamp

        stamp = write_stamp(Path(self.root), Path(self._scratch.name))
        package = "coachwhip" if self.target_name == "wheel" else "engine/coachwhip"
        build_data["force_include"][str(stamp)] = f"{package}/{stamp.name}"
        if self.target_name == "wheel":
            self._add_bitcode(source_root, build_data)

    def _add_bitcode(self, source_root: Path, build_data: dict[str, Any]) -> None:
        from coachwhip.driver.program import ENGINE
        from coachwhip.native.bitcode import Order, bitcode_for
        from coachwhip.native.cache import with_checksum
        from coachwhip.native.variants import Variant

        order = Order.of(ENGINE.name, ENGINE.entries, Variant.RELEASE)
        bitcode = Path(self._scratch.name, "bitcode")
        bitcode.write_bytes(with_checksum(bitcode_for(order)))
        place = order.shipped_path.relative_to(source_root).as_posix()
        build_data["force_include"][str(bitcode)] = place

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
