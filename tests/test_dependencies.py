"""No system is asked to build llvmlite, and each that has a wheel gets it. The facts are the wheels' file names."""

import runpy
import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

import pytest
from packaging import tags
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
RELEASES = ["0.45.1", "0.46.0", "0.49.0", "0.50.0", "0.51.0"]  # the last stands for one whose wheels are unknown


@pytest.mark.parametrize(
    ("abi", "system", "machine", "platform", "release"),
    [
        ("cp311", "linux", "x86_64", "manylinux_2_28_x86_64", "0.50.0"),
        ("cp315", "linux", "aarch64", "manylinux_2_28_aarch64", "0.50.0"),
        ("cp314t", "linux", "x86_64", "manylinux_2_28_x86_64", "0.50.0"),
        ("cp314", "darwin", "arm64", "macosx_12_0_arm64", "0.50.0"),
        ("cp313", "darwin", "x86_64", "macosx_10_15_x86_64", "0.45.1"),
        ("cp311", "win32", "AMD64", "win_amd64", "0.50.0"),
        ("cp312", "win32", "ARM64", "win_arm64", "0.50.0"),
        ("cp314", "darwin", "x86_64", "macosx_10_15_x86_64", None),
        ("cp311", "win32", "ARM64", "win_arm64", None),
        ("cp315", "win32", "ARM64", "win_arm64", None),
        ("cp316", "linux", "x86_64", "manylinux_2_28_x86_64", None),
        ("pp311", "linux", "x86_64", "manylinux_2_28_x86_64", None),
        ("cp312", "linux", "armv7l", "manylinux_2_31_armv7l", None),
        ("cp312", "linux", "ppc64le", "manylinux_2_28_ppc64le", None),
        ("cp312", "freebsd14", "amd64", "freebsd_14_0_release_amd64", None),
        # Markers cannot tell these from the first group, so the wheel must be built there.
        ("cp312", "linux", "x86_64", "musllinux_1_2_x86_64", "built there"),
        ("cp312", "linux", "x86_64", "manylinux_2_17_x86_64", "built there"),
        ("cp312", "linux", "aarch64", "manylinux_2_31_armv7l", "built there"),
        ("cp312", "win32", "AMD64", "win32", "built there"),
        ("cp312", "darwin", "arm64", "macosx_11_0_arm64", "built there"),
        ("cp313t", "linux", "x86_64", "manylinux_2_28_x86_64", "built there"),
        ("cp314t", "win32", "ARM64", "win_arm64", "built there"),
    ],
)
def test_which_llvmlite_is_installed(monkeypatch, abi, system, machine, platform, release):
    # hatchling is there only while a wheel is built.
    monkeypatch.setitem(
        sys.modules, "hatchling.metadata.plugin.interface", SimpleNamespace(MetadataHookInterface=object)
    )
    hook = runpy.run_path(ROOT / "hatch_build.py")["Dependencies"]()
    hook.config = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["hatch"]["metadata"]["hooks"]["custom"]
    environment = {
        "implementation_name": "cpython" if abi.startswith("cp") else "pypy",
        "python_version": f"3.{abi[3:5]}",
        "sys_platform": system,
        "platform_machine": machine,
    }

    def installed(*builder):
        monkeypatch.setattr(
            tags, "sys_tags", lambda: [tags.Tag("py3", each, builder[1]) for each in (builder[0], "none")]
        )
        hook.update(metadata := {})
        wanted = {
            each.name: each.specifier
            for each in map(Requirement, metadata["dependencies"])
            if not each.marker or each.marker.evaluate(environment)
        }
        assert "lark" in wanted
        return max(wanted["llvmlite"].filter(RELEASES)) if "llvmlite" in wanted else None

    if release == "built there":
        assert installed(abi, platform) is None
    else:
        assert installed(abi, platform) == installed("cp311", "manylinux_2_28_x86_64") == release
