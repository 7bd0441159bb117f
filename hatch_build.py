"""Gives the build its dependencies. Leaves llvmlite out where it has no wheel and no marker can tell."""

from typing import Any

from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging import tags

# Of llvmlite's wheels. To a marker, musl, an old glibc, an old macOS and a 32-bit Python look just like these.
PLATFORMS = {
    "manylinux_2_28_x86_64",
    "manylinux_2_28_aarch64",
    "macosx_10_15_x86_64",
    "macosx_12_0_arm64",
    "win_amd64",
    "win_arm64",
}


def has_wheel(abi: str, platform: str) -> bool:
    return platform in PLATFORMS and abi != "cp313t" and (abi, platform) != ("cp314t", "win_arm64")


class Dependencies(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        native = any(has_wheel(tag.abi, tag.platform) for tag in tags.sys_tags() if tag.abi.startswith("cp"))
        metadata["dependencies"] = self.config["dependencies"] + (self.config["native"] if native else [])
