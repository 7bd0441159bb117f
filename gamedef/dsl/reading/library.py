"""The definitions that come with the package."""

from pathlib import Path


def shipped() -> dict[str, Path]:
    """Each shipped definition's file, by its name."""
    package = Path(__file__).resolve().parents[2]
    folder = package / "definitions"
    if not folder.is_dir():  # a checkout keeps them beside the package
        folder = package.parent / "definitions"
    return dict(sorted((path.stem, path) for path in folder.glob("*.yaml") if not path.name.endswith(".test.yaml")))
