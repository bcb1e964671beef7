"""Imports, in the browser, of the modules that were left out of the first download."""

from collections.abc import Callable
from importlib.machinery import ModuleSpec, PathFinder
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

LISTING = Path(__file__).parents[1] / "rest.txt"
FOLDER = Path("/rest")


class RestFinder:
    """Asked after the usual finders. The first module that it has makes it fetch them all."""

    def __init__(self, fetch: Callable[[], bytes]) -> None:
        self.fetch = fetch
        stems = (path.partition(".")[0] for path in LISTING.read_text().splitlines())
        self.names = {stem.removesuffix("/__init__").replace("/", ".") for stem in stems}

    def find_spec(self, name: str, path: object = None, target: object = None) -> ModuleSpec | None:
        if name not in self.names:
            return None
        if not FOLDER.exists():
            with ZipFile(BytesIO(self.fetch())) as archive:
                archive.extractall(FOLDER)
        return PathFinder.find_spec(name, [str(FOLDER.joinpath(*name.split(".")[:-1]))])
