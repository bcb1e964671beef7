"""Cut the book's fonts down to the characters it uses, and write their stylesheet."""

import io
import shutil
from dataclasses import dataclass
from pathlib import Path

from fontTools import subset, version
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont

from _builder.vendor.store import digest, made_once, with_digest

LATIN = "20-7E,A0-FF,131,152-153,2009,2013-2014,2018-201E,2022,2026,2032-2033,20AC,2212"
GREEK = "391-3A9,3B1-3C9"
SIGNS = "2202,2206,220F,2211,221A,221E,2248,2260,2264-2265"
# A browser draws a variable with one of Unicode's italic letters, and a prime or hat with a mark.
MATHS = ",".join(
    [
        "20-7E,A0,AC,AF,B0-B3,B7,B9,BC-BE,D7,F7,2C6-2DC,300-308,332,391-3A9,3B1-3C9,3D5,3F5",
        "2016,2026,2032-2034,203E,2061-2064,2070-2089,20D7,2190-2199,21A6,21D0-21D4",
        "2200-2212,2217-221E,2223-222B,223C,2248,2250,2254,2260-2265,226A-226B,2282-2287",
        "22A4,22C5-22C6,22EE-22EF,2308-230B,23DE-23DF,25A0-25A1,25B2,25B6,25BC,25C0,25CB,25CF",
        "2605,2713,27E8-27E9,27F5-27F9",
        "1D400-1D467,210E,1D6E2-1D71B",  # bold, italic, italic Greek
        "1D49C-1D4B5,2112-2113,211B,212C,2130-2133",  # script capitals
        "1D53C,1D540,1D7D9,2115,2119,211D,2124",  # double-struck E, I, 1, N, P, R, Z
    ]
)
FEATURES = ["kern", "mark", "ccmp", "liga", "tnum", "rvrn"]

LITERATA = "@fontsource-variable/literata/files/literata-{}-wght-{}.woff2"
PLAYPEN = "@fontsource/playpen-sans/files/playpen-sans-{}-{}-normal.woff2"
MONO = "@fontsource-variable/jetbrains-mono/files/jetbrains-mono-{}-wght-normal.woff2"
STIX = "@fontsource/stix-two-math/files/stix-two-math-latin-400-normal.woff2"


@dataclass(frozen=True)
class Face:
    """One font file: where npm puts it, and what to keep of it."""

    family: str
    source: str
    characters: str
    weights: tuple[int, int] = (400, 400)
    style: str = "normal"

    def rule(self, url: str) -> str:
        ranges = ",".join(f"U+{span}" for span in self.characters.split(","))
        return (
            f'@font-face{{font-family:"{self.family}";font-style:{self.style};'
            f"font-weight:{self.weights[0]} {self.weights[1]};font-display:swap;"
            f"src:url({url});unicode-range:{ranges}}}\n"
        )


def faces() -> list[Face]:
    found = [Face("STIX Two Math", STIX, MATHS)]
    # Playpen's Greek is left out: its α can hardly be told from an a.
    for script, characters in [("latin", LATIN), ("math", SIGNS)]:
        found += [
            Face("Playpen Sans", PLAYPEN.format(script, weight), characters, (weight, weight))
            for weight in (400, 600)
        ]
    for script, characters in [("latin", LATIN), ("greek", GREEK)]:
        found += [
            Face("Literata", LITERATA.format(script, "normal"), characters, (400, 700)),
            Face("Literata", LITERATA.format(script, "italic"), characters, style="italic"),
            Face("JetBrains Mono", MONO.format(script), characters, (400, 700)),
        ]
    return found


def font_files(node_modules: Path | None) -> dict[str, Path]:
    """Site path -> file. Without npm's packages the stylesheet is empty: system fonts stand in."""
    fonts = {face: node_modules / face.source for face in faces()} if node_modules else {}

    def write(folder: Path) -> None:
        rules = ""
        for face, source in fonts.items():
            font = io.BytesIO()
            cut(source, face).save(font)
            rules += face.rule(write_with_digest(folder, source.name, font.getvalue()))
            package = source.parents[1]  # the Open Font Licence travels with each font
            shutil.copy(package / "LICENSE", folder / f"{package.name}-licence.txt")
        write_with_digest(folder, "fonts.css", rules.encode())

    key = digest(Path(__file__), version.encode(), *fonts.values())
    folder = made_once(f"fonts/{key}", key, write)
    return {f"assets/fonts/{file.name}": file for file in sorted(folder.glob("[!.]*"))}


def write_with_digest(folder: Path, name: str, content: bytes) -> str:
    name = with_digest(name, content)
    (folder / name).write_bytes(content)
    return name


def cut(source: Path, face: Face) -> TTFont:
    font = TTFont(io.BytesIO(source.read_bytes()), recalcTimestamp=False)
    subsetter = subset.Subsetter(subset.Options(layout_features=FEATURES, hinting=False))
    subsetter.populate(unicodes=subset.parse_unicodes(face.characters))
    subsetter.subset(font)
    if "MATH" in font:
        enlarge_primes(font)
    return instantiateVariableFont(font, {"wght": face.weights}) if "fvar" in font else font


def enlarge_primes(font: TTFont) -> None:
    """MathML sets a prime as a superscript, but npm's STIX has only the small, raised one of prose.

    Left alone, the mark that tells s′ from s would be a speck.
    """
    for prime in "′″‴":
        name = font.getBestCmap()[ord(prime)]
        outline = font["glyf"][name].coordinates
        outline.scale((1.5, 1.5))
        outline.translate((-60, -500))
        outline.toInt()
        advance, bearing = font["hmtx"][name]
        font["hmtx"][name] = round(1.5 * advance) - 100, round(1.5 * bearing) - 60
