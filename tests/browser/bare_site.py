"""A site with all of the book's files and none of its pages."""

import json
import shutil

from _builder.publication import Publication
from _builder.vendor.store import copy_files
from tests.books import ROOT

HEAD = """<link rel="icon" href="data:,"><script type="application/json" id="build">%s</script>
<script>window.checkForNewBuild = async () => false</script>"""


def publish_bare(site, body=""):
    """Its one page can import any module from assets/js. Returns what the page knows as `build`."""
    publication = Publication(ROOT / "docs")
    copy_files(publication.files, site)
    shutil.copytree(ROOT / "docs/assets/js", site / "assets/js", dirs_exist_ok=True)
    (site / "index.html").write_text(HEAD % json.dumps(publication.build | {"root": "./"}) + body)
    return publication.build
