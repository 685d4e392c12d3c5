import io
import struct
import subprocess
import sys
import zlib

import numpy as np
import pillow_heif
import pypdfium2
import pytest
from pictured import drawn, saved
from PIL import Image, ImageOps
from support import P

import nonet

PUZZLE = nonet.Board.parse(P)
PICTURE = drawn(P).resize((320, 320))

pillow_heif.register_heif_opener()


def boards(file):
    return [reading.board for reading in nonet.read_picture(file)]


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP", "HEIF", "AVIF", "GIF", "BMP", "TIFF", "PDF"])
def test_each_format_is_known_by_its_content_and_a_cut_file_is_an_error(format, tmp_path):
    (path := tmp_path / "puzzle.txt").write_bytes(data := saved(PICTURE, format))
    assert list(nonet.read(path)) == [PUZZLE]
    for length in (20, len(data) // 2):
        path.write_bytes(data[:length])
        with pytest.raises(nonet.ParseError, match=r"puzzle\.txt is a damaged"):
            nonet.read_picture(path)


def transparent(colour):
    picture = Image.new("RGBA", PICTURE.size, colour)
    picture.putalpha(ImageOps.invert(PICTURE.convert("L")))
    return saved(picture, "PNG")


MODES = {
    "black on nothing": lambda: transparent("black"),
    "white on nothing": lambda: transparent("white"),
    "16 bits": lambda: saved(Image.fromarray(np.uint16(PICTURE.convert("L")) * 200 + 5000), "PNG"),
    "CMYK": lambda: saved(PICTURE.convert("CMYK")),
}


@pytest.mark.parametrize("mode", MODES)
def test_other_kinds_of_pixel(mode):
    assert boards(MODES[mode]()) == [PUZZLE]


def test_the_orientation_tag_is_honoured():
    """A mirrored grid can be read in no other way."""
    tags = Image.Exif()
    tags[0x0112] = 5
    assert boards(saved(PICTURE.transpose(Image.Transpose.TRANSPOSE), exif=tags)) == [PUZZLE]


def test_an_open_file_is_read_and_left_open():
    file = io.BytesIO(saved(PICTURE))
    assert boards(file) == [PUZZLE]
    assert not file.closed


def test_what_is_no_picture():
    with pytest.raises(nonet.ParseError, match="is no JPEG, PNG"):
        nonet.read_picture(P.encode())
    with pytest.raises(TypeError, match="opened as binary"):
        nonet.read_picture(io.StringIO(P))


@pytest.mark.parametrize("side", [9000, 12_000, 60_000])
def test_too_many_pixels_are_refused_from_the_header(side):
    data = saved(PICTURE, "PNG")
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]
    with pytest.raises(nonet.ParseError, match="over the limit of 80,000,000"):
        nonet.read_picture(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])


def test_too_many_pages():
    document, file = pypdfium2.PdfDocument.new(), io.BytesIO()
    for _ in range(1001):
        document.new_page(100, 100)
    document.save(file)
    with pytest.raises(nonet.ParseError, match="has 1,001 pages, over the limit of 1,000"):
        nonet.read_picture(file.getvalue())


def test_a_locked_pdf():
    from reportlab.pdfgen.canvas import Canvas

    canvas = Canvas(io.BytesIO(), encrypt="secret")
    canvas.showPage()
    with pytest.raises(nonet.ParseError, match="needs a password"):
        nonet.read_picture(canvas.getpdfdata())


def test_a_cancelled_deadline_stops_the_reading():
    (deadline := nonet.Deadline()).cancel()
    with pytest.raises(nonet.Cancelled):
        nonet.read_picture(saved(PICTURE), timeout=deadline)


def test_without_the_extra_text_is_read_and_a_picture_names_it(tmp_path):
    (tmp_path / "photo.jpg").write_bytes(saved(PICTURE))
    program = f"""
import sys
sys.modules.update(cv2=None, PIL=None, pillow_heif=None, pypdfium2=None)
import nonet.cli
nonet.Reading, nonet.UnclearPicture
sys.exit(nonet.cli.main(["count", "{P}", "photo.jpg"]))
"""
    result = subprocess.run([sys.executable, "-c", program], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (2, "1\n")
    assert "photo.jpg is a picture or a PDF, which needs an extra" in result.stderr
    assert 'pip install ".[picture]"' in result.stderr
