"""Pictures of puzzles for the tests, in Pillow's own font, which the networks were not trained on."""

import io

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from nonet import Board

CELL, MARGIN = 54, 40


def drawn(puzzle, *, entries=(), marks=(), tints=(), paper="white", ink="black", symbols=None):
    """`entries`, `marks` and `tints` map a position to a digit in blue, some small digits and a colour."""
    board = Board.parse(puzzle)
    size, end = board.size, MARGIN + board.size * CELL
    picture = Image.new("RGB", (end + MARGIN,) * 2, paper)
    draw = ImageDraw.Draw(picture)
    for position, colour in dict(tints).items():
        draw.rectangle([at(position, 0, 0), at(position, 1, 1)], colour)
    for line in range(size + 1):
        place = MARGIN + line * CELL
        draw.line([(MARGIN, place), (end, place)], ink, 1 if line % board.box[0] else 4)
        draw.line([(place, MARGIN), (place, end)], ink, 1 if line % board.box[1] else 4)
    for position, digit in zip(board.layout.positions, board.cells, strict=True):
        if digit:
            written(picture, at(position), (symbols or "123456789ABCDEFG")[digit - 1], ink)
    for position, digit in dict(entries).items():
        written(picture, at(position), digit, "#1565d8")
    for position, digits in dict(marks).items():
        for row, column in (divmod(digit - 1, 3) for digit in digits):
            written(
                picture,
                at(position, 0.22 + 0.28 * column, 0.22 + 0.28 * row),
                3 * row + column + 1,
                "gray",
                14,
            )
    return picture


def at(position, across=0.5, down=0.5):
    return MARGIN + (position[1] + across) * CELL, MARGIN + (position[0] + down) * CELL


def written(picture, place, text, colour="black", size=38):
    ImageDraw.Draw(picture).text(place, str(text), colour, ImageFont.load_default(size), anchor="mm")
    return picture


def scrawled(picture, entries, colour):
    """With the digits 1, 2, 3, 4 and 7 in strokes of a felt pen, no two alike."""
    strokes = {
        "1": "50 49",
        "2": "12 30 60 72 55 19 89",
        "3": "11 50 72 44 76 68 39 18",
        "4": "30 15 85 65 62 69",
        "7": "10 80 39",
    }
    random = np.random.default_rng(0)
    for position, digit in entries.items():
        points = np.array([[*map(int, xy)] for xy in strokes[digit].split()]) - 4.5
        points = points @ random.normal([[2, 0], [-0.3, 2.3]], 0.2) + random.normal(at(position), 2.5)
        ImageDraw.Draw(picture).line(points.ravel().tolist(), colour, 3, "curve")
    return picture


def photographed(picture, *, degrees=7, tilt=0.1, curve=0.0, blur=1.0):
    """On a table, at an angle, half in shadow and a little out of focus."""
    pixels = np.asarray(picture)
    height, width = pixels.shape[:2]
    side = round(1.5 * max(width, height))
    y, x = np.mgrid[:side, :side].astype(np.float32) - side / 2
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    depth = 1 + tilt * y / side * 3
    x, y = (cos * x + sin * y) * depth + width / 2, (cos * y - sin * x) * depth + height / 2
    y += curve * height * np.sin(np.pi * x / width)
    pixels = cv2.remap(pixels, np.float32(x), np.float32(y), cv2.INTER_LINEAR, borderValue=(120, 90, 60))
    light = np.interp(np.arange(side), [0.4 * side, 0.5 * side], [0.5, 0.85])[:, None] * (1, 0.97, 0.88)
    noise = np.random.default_rng(0).normal(0, 3, (side, side, 1))
    return Image.fromarray(
        np.clip(cv2.GaussianBlur(pixels, (0, 0), blur) * light + noise, 0, 255).astype(np.uint8)
    )


def saved(picture, format="JPEG", **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def blotted(picture, *positions):
    """With a character in these cells that is no digit."""
    for position in positions:
        ImageDraw.Draw(picture).rectangle([at(position, 0.1, 0.1), at(position, 0.9, 0.9)], "white")
        written(picture, at(position), "K")
    return picture
