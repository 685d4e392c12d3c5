"""Characters as masks: printed from Debian's fonts, and handwritten from fonts and from strokes."""

import subprocess
from functools import cache
from pathlib import Path

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

HEIGHT = 48
PRINT_PACKAGES = (
    "dejavu-core liberation freefont-ttf urw-base35 roboto-unhinted open-sans lato inter crosextra-carlito "
    "crosextra-caladea quicksand comic-neue league-spartan paratype cabin karla manrope"
)
HAND_PACKAGES = "dkg-handwriting breip humor-sans kristi rufscript bwht seto kiloji yusei-magic tomsontalks"
_NOT_TEXT = ("D050000L", "StandardSymbols", "Z003", "Hairline", "Thin", "Tamil", "setofont-ex")

# Ways to write each digit. A stroke is a curve through points xy on a 10x10 lattice; a comma ends it.
_STROKES = {
    "1": ["50 59", "60 49", "23 60,60 59", "30 70,50 59,19 99", "32 50,50 59,29 89", "15 42 60,60 69"],
    "2": [
        "12 40 71 73 45 19,19 89",
        "22 50 72 56 29 17 37 69 98",
        "11 50 72 19,19 58 99",
        "10 70,70 19,19 89",
    ],
    "3": ["11 40 71 63 34,34 75 87 59 18", "10 80,80 34,34 75 77 49 18", "21 60 72 44,44 76 68 29"],
    "4": [
        "20 15,15 95,71 69",
        "60 06,06 96,60 69",
        "10 14 45 74,70 79",
        "40 16,16 86,64 59",
        "30 14 26 85,72 69",
    ],
    "5": ["20 14,14 53 86 68 39 08,20 80", "80 20,20 24,24 64 77 49 18", "31 24 64 76 58 19,31 90"],
    "6": ["70 31 15 28 59 87 65 35 17", "50 23 17 39 68 76 55 37 38", "60 24 28 59 77 65 26"],
    "7": ["10 80,80 39", "10 80,80 49,25 85", "12 10,10 80,80 54 49", "11 50 80,80 59,35 95"],
    "8": [
        "71 40 21 33 66 78 49 18 26 63 71",
        "50 21 33 54 73 71 50,54 26 28 59 88 76 54",
        "80 44 17 39 68 55 22 40 71",
    ],
    "9": ["71 40 12 24 53 71,71 69", "81 50 21 23 54 82,81 85 68 39 18", "70 31 13 34 62 70,70 49"],
}


@cache
def fonts(handwritten):
    """The font files of each package, so that a large family is no likelier than a small one."""
    families = []
    for package in (HAND_PACKAGES if handwritten else PRINT_PACKAGES).split():
        listed = subprocess.run(
            ["dpkg", "-L", f"fonts-{package}"], capture_output=True, text=True, check=True
        ).stdout
        paths = [path for path in sorted(listed.split("\n")) if Path(path).suffix in (".ttf", ".otf")]
        paths = [path for path in paths if not any(word in path for word in _NOT_TEXT)]
        upright = [path for path in paths if "Italic" not in path and "Oblique" not in path]
        families.append(paths + 4 * upright)
    # These have the faces of most newspapers: Helvetica, Times and their like.
    return families if handwritten else families + 2 * families[:5]


def any_font(random, handwritten=False):
    return random.choice(random.choice(fonts(handwritten)))


@cache
def printed(text, path):
    font = _font(path)
    left, top, right, bottom = font.getbbox(text)
    picture = Image.new("L", (right - left + 8, bottom - top + 8))
    ImageDraw.Draw(picture).text((4 - left, 4 - top), text, 255, font)
    return _trimmed(np.asarray(picture))


def handwritten(text, random):
    if text not in _STROKES or random.random() < 0.2:
        return printed(text, any_font(random, handwritten=True))
    mask, width = np.zeros((96, 96), np.uint8), random.uniform(3.2, 6.5)
    shaken, pen = {}, random.choice([2, 2, 3, 3, 4, 5, 7])
    for stroke in random.choice(_STROKES[text]).split(","):
        points = [
            shaken.setdefault(xy, (random.gauss(int(xy[0]), 0.55), random.gauss(int(xy[1]), 0.4)))
            for xy in stroke.split()
        ]
        curve = _through(np.array(points)) * (width, 6.5) + 18
        cv2.polylines(mask, [np.int32(curve * 8)], False, random.randint(190, 255), pen, cv2.LINE_AA, 3)
    return _trimmed(mask)


@cache
def _font(path):
    return ImageFont.truetype(path, 64)


def _through(points):
    """A smooth curve through the points, by four-point subdivision."""
    for _ in range(3):
        wide = np.concatenate([[2 * points[0] - points[1]], points, [2 * points[-1] - points[-2]]])
        middles = (9 * (wide[1:-2] + wide[2:-1]) - wide[:-3] - wide[3:]) / 16
        points = np.insert(points, range(1, len(points)), middles, axis=0)
    return points


def _trimmed(mask):
    x, y, width, height = cv2.boundingRect(mask)
    shape = max(1, round(width * HEIGHT / height)), HEIGHT
    return cv2.resize(mask[y : y + height, x : x + width], shape, interpolation=cv2.INTER_AREA)


if __name__ == "__main__":
    print(*(f"fonts-{package}" for package in f"{PRINT_PACKAGES} {HAND_PACKAGES}".split()))
