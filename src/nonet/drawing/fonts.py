"""The fonts of a PDF: the user's own if there is one, then Vera, which comes with reportlab, then DejaVu."""

from __future__ import annotations

import os
import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from io import BytesIO
from itertools import groupby
from typing import NamedTuple, TypeAlias

from nonet.drawing.text import is_right_to_left
from nonet.errors import NonetError, ParseError
from nonet.messages import printable, quoted

FontFile: TypeAlias = str | os.PathLike[str]

_BUNDLED = {False: ("Vera", "DejaVuSans"), True: ("VeraBd", "DejaVuSans-Bold")}
"""Regular and bold. DejaVu, if installed, has Vera's design and more scripts."""
_LAST_CODE = 0xFFFF
"""reportlab cannot map a later character back to text."""
_NO_EMBEDDING = 0x2


class Run(NamedTuple):
    text: str
    font: str
    """Its name in reportlab."""
    is_thickened: bool = False
    """To pass for bold."""


class Fonts:
    """Text is set in the user's font, and in another where that lacks a character, or is refused."""

    def __init__(self, file: FontFile | None = None) -> None:
        try:
            import reportlab.pdfgen.canvas  # noqa: F401

            self._own = None if file is None else _OwnFont(os.fspath(file))
        except ImportError as error:
            needed = "fontTools" if "fontTools" in str(error) else "reportlab"
            raise NonetError(f'PDF needs {needed}: in the clone of nonet, pip install ".[pdf]"') from None

    def width(self, text: str, size: float, bold: bool = False) -> float:
        from reportlab.pdfbase.pdfmetrics import stringWidth

        return sum(
            float(stringWidth(run, font, size)) if isinstance(font, str) else size * font.width(run)
            for run, font in self._runs(text, bold)
        )

    def runs(self, text: str, bold: bool) -> list[Run]:
        """The text in pieces that each have one font."""
        return [
            Run(run, font) if isinstance(font, str) else Run(run, font.subset_with(run), bold)
            for run, font in self._runs(text, bold)
        ]

    def prepare(self, texts: Iterable[str]) -> None:
        """Embed the user's font once for all these texts, and not piece by piece."""
        if self._own and (characters := self._own.characters.intersection("".join(texts))):
            self._own.subset_with("".join(characters))

    def _runs(self, text: str, bold: bool) -> list[tuple[str, str | _OwnFont]]:
        # Glyphs are only ever set side by side, from left to right.
        for char in "" if text.isascii() else text:
            if is_right_to_left(char) or unicodedata.category(char).startswith("M"):
                cause = "runs from right to left" if is_right_to_left(char) else "joins the letter before it"
                raise _unsettable(text, f"{quoted(char)} {cause}; use other text")
        own = self._own
        others = {*text} - own.characters if own else {*text}
        font = next((font for font in _BUNDLED[bold] if _characters(font) >= others), None)
        if font is None:
            first, last = map(_characters, _BUNDLED[bold])
            missing = quoted(next(char for char in text if char in others - (last or first)))
            cause = (
                f"the font lacks {missing}; name another" if own else f"no font here has {missing}; name one"
            )
            raise _unsettable(text, f"{cause} with --font")
        if not own:
            return [(text, font)]
        return [
            ("".join(run), font if is_other else own) for is_other, run in groupby(text, others.__contains__)
        ]


def plain_font(bold: bool = False) -> str:
    """The name of the font that is always there, for ASCII."""
    _characters(font := _BUNDLED[bold][0])
    return font


def _unsettable(text: str, cause: str) -> NonetError:
    return NonetError(f"a PDF cannot show {quoted(text)}: {cause}, or use SVG, which shows any script")


@cache
def _characters(font: str) -> frozenset[str]:
    """Register a font and list its characters; none if it is not installed."""
    from reportlab.pdfbase import pdfmetrics, ttfonts

    try:
        loaded = ttfonts.TTFont(font, f"{font}.ttf")
    except ttfonts.TTFError:
        return frozenset()
    pdfmetrics.registerFont(loaded)
    return frozenset(chr(code) for code in loaded.face.charToGlyph if code <= _LAST_CODE)


class _OwnFont:
    """reportlab embeds only TrueType outlines, which many Japanese fonts lack, so glyphs are redrawn."""

    def __init__(self, file: str) -> None:
        from fontTools.ttLib import TTFont

        path, number = re.fullmatch(r"(?s)(.*?)(?:#([0-9]{1,3}))?", file).groups("0")  # type: ignore[union-attr]
        self._path = printable(path)
        try:
            with open(os.path.expanduser(path), "rb") as stream:
                font = TTFont(BytesIO(stream.read()), fontNumber=int(number))
            self._names = {chr(code): name for code, name in font.getBestCmap().items() if code <= _LAST_CODE}
            self._glyphs, self._em = font.getGlyphSet(), font["head"].unitsPerEm
            self._advances = {name: advance for name, (advance, _) in font["hmtx"].metrics.items()}
            self._family = re.sub(r"[^A-Za-z0-9]", "", font["name"].getBestFullName() or "")[:40]
            is_barred = "OS/2" in font and font["OS/2"].fsType & 0xF == _NO_EMBEDDING
        except OSError as error:
            raise ParseError(f"font {self._path}: {error.strerror}; give a .ttf, .otf or .ttc file") from None
        except Exception as error:  # fontTools has no one error for a damaged file.
            raise self._unreadable(error) from None
        if is_barred:
            raise ParseError(f"font {self._path}: its licence flags forbid embedding it")
        self.characters = frozenset(self._names)
        self._subsets: dict[str, frozenset[str]] = {}

    def width(self, text: str) -> float:
        return float(sum(self._advances[self._names[char]] for char in text) / self._em)

    def subset_with(self, text: str) -> str:
        """The name of a registered font that has these characters."""
        from reportlab.pdfbase import pdfmetrics, ttfonts

        for name, characters in self._subsets.items():
            if characters.issuperset(text):
                return name
        wanted = sorted({" ", *text} & self.characters)
        # reportlab keeps one font of each name for the whole process.
        name = f"{self._family}-{sha256(ascii([self._path, wanted]).encode()).hexdigest()[:8]}"
        try:
            pdfmetrics.registerFont(ttfonts.TTFont(name, self._as_truetype(name, wanted)))
        except Exception as error:
            raise self._unreadable(error) from None
        self._subsets[name] = frozenset(wanted)
        return name

    def _as_truetype(self, name: str, characters: list[str]) -> BytesIO:
        from fontTools.fontBuilder import FontBuilder
        from fontTools.pens.cu2quPen import Cu2QuPen
        from fontTools.pens.recordingPen import DecomposingRecordingPen
        from fontTools.pens.ttGlyphPen import TTGlyphPen

        names = {ord(char): f"uni{ord(char):04X}" for char in characters}
        outlines, advances = {".notdef": TTGlyphPen(None).glyph()}, {".notdef": 0}
        for code, glyph in names.items():
            recording, pen = DecomposingRecordingPen(self._glyphs), TTGlyphPen(None)
            self._glyphs[self._names[chr(code)]].draw(recording)
            recording.replay(Cu2QuPen(pen, max_err=self._em / 1000))
            outlines[glyph], advances[glyph] = pen.glyph(), self._advances[self._names[chr(code)]]
        builder = FontBuilder(self._em)
        builder.updateHead(created=1 << 31, modified=1 << 31)  # So that the same book has the same bytes.
        builder.setupGlyphOrder([*outlines])
        builder.setupCharacterMap(names)
        builder.setupGlyf(outlines)
        builder.setupHorizontalMetrics({key: (advances[key], outlines[key].xMin) for key in outlines})
        builder.setupHorizontalHeader(ascent=self._em, descent=-self._em // 4)
        builder.setupNameTable({"familyName": name, "styleName": "Regular", "psName": name})
        builder.setupOS2(fsType=0, sTypoAscender=self._em, sTypoDescender=-self._em // 4)
        builder.setupPost()
        builder.save(file := BytesIO())
        file.seek(0)
        return file

    def _unreadable(self, error: Exception) -> ParseError:
        return ParseError(f"font {self._path}: this is no TrueType or OpenType font: {printable(str(error))}")
