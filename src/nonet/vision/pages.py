"""From the bytes of a picture or a PDF to pixels. Limits are checked before anything is decoded."""

from __future__ import annotations

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import closing

import numpy as np
import pillow_heif
import pypdfium2
from PIL import Image, ImageOps, UnidentifiedImageError

from nonet.drawing.pdf import EXAMPLE_MARK
from nonet.errors import ParseError
from nonet.vision.patches import Array

MAX_PIXELS = 80_000_000
MAX_PAGES = 1000
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF")
_PHOTO_SIDE = 1600
"""A JPEG is decoded at a half, a quarter or an eighth if its longer side keeps this many pixels."""
_PAGE_SIDE = 3200
_THUMBNAIL_SIDE = 16
_PDFIUM = threading.Lock()
"""PDFium may be used by only one thread at a time, whatever the document."""

pillow_heif.register_heif_opener()


def pages_of(data: bytes) -> Iterator[Array]:
    """Each page, upright and in RGB. A ParseError's message goes after the file's name."""
    return _pdf_pages(data) if data.startswith(b"%PDF") else _picture_pages(data)


def _picture_pages(data: bytes) -> Iterator[Array]:
    try:
        with warnings.catch_warnings(action="ignore"):  # Of sizes over our own limit, and of odd tags.
            picture = Image.open(io.BytesIO(data), formats=_FORMATS)
        # In other formats, more frames are an animation or a depth map.
        count = getattr(picture, "n_frames", 1) if picture.format == "TIFF" else 1
        _check_pages(count)
        for page in range(count):
            picture.seek(page)
            yield _pixels(picture)
    except ParseError:
        raise
    except Image.DecompressionBombError:
        raise ParseError(f"is over the limit of {MAX_PIXELS:,} pixels") from None
    except UnidentifiedImageError:
        raise ParseError("is a damaged picture: its header cannot be read") from None
    except Exception as error:  # Pillow's decoders raise errors of many kinds.
        raise ParseError(f"is a damaged picture: {' '.join(str(error).split())}") from None


def _pixels(picture: Image.Image) -> Array:
    width, height = picture.size
    if width * height > MAX_PIXELS:
        raise ParseError(f"has {width:,} by {height:,} pixels, over the limit of {MAX_PIXELS:,}")
    share = _PHOTO_SIDE / max(width, height)
    picture.draft("RGB", (max(int(width * share), 1), max(int(height * share), 1)))
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I"):  # Pillow would clip 16 bits to 8, not scale them.
        picture = Image.fromarray((np.asarray(picture) >> 8).astype(np.uint8))
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        ink = np.asarray(picture.convert("LA"))[::2, ::2]
        is_light = ink[..., 1].mean() < 128 and not (ink[ink[..., 1] > 128, 0] < 128).any()
        picture = Image.alpha_composite(
            Image.new("RGBA", picture.size, "black" if is_light else "white"), picture
        )
    return np.asarray(picture if picture.mode == "RGB" else picture.convert("RGB"))


def _pdf_pages(data: bytes) -> Iterator[Array]:
    try:
        with _PDFIUM:
            document = pypdfium2.PdfDocument(data)
            count = len(document)
        try:
            _check_pages(count)
            for number in range(count):
                with _PDFIUM, closing(document[number]) as page:
                    with closing(page.get_textpage()) as text:
                        is_example = EXAMPLE_MARK in text.get_text_bounded()
                    # The example in one of our books is no puzzle, so its page is made too small to show it.
                    scale = (_THUMBNAIL_SIDE if is_example else _PAGE_SIDE) / max(page.get_size())
                    with closing(page.render(scale, rev_byteorder=True)) as bitmap:
                        pixels = bitmap.to_numpy()[..., :3].copy()
                yield pixels
        finally:
            with _PDFIUM:
                document.close()
    except pypdfium2.PdfiumError as error:
        is_locked = "password" in str(error)
        raise ParseError("is a PDF that needs a password" if is_locked else "is a damaged PDF") from None


def _check_pages(count: int) -> None:
    if count > MAX_PAGES:
        raise ParseError(f"has {count:,} pages, over the limit of {MAX_PAGES:,}")
