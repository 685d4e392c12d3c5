"""Compare nonet's network with two ready-made readers, on the digits of Wicht's 40 test photos.

    apt-get install tesseract-ocr && pip install rapidocr onnxruntime
    python benchmarks/cell_readers.py DIR

All get the grid that nonet found. The ready-made readers are given every help: only the cells that hold
a digit, each without its lines, and only the digits 1 to 9 to choose from. Ours is not told which are empty.
"""

import os
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

import cv2
import numpy as np
import onnxruntime
from pictures import wicht

from nonet.vision import patches
from nonet.vision.grids import find_grids
from nonet.vision.network import SYMBOLS, classify
from nonet.vision.pages import pages_of

DIGITS = "123456789"
CELL = patches.CELL


def flat_grid(sample):
    """Upright, as some photos are turned on their side."""
    pixels = next(pages_of(sample.data))
    grid = max(find_grids(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)), key=lambda grid: grid.side)
    flat = patches.flattened(pixels, grid.lattice)
    turns = classify("cell", patches.cell_patches(flat).ink)["turn"][:, :4].sum(0).argmax()
    return patches.flattened(pixels, np.rot90(grid.lattice, -turns))


def cut_out(flat, index):
    """The cell without its lines, black on white."""
    top, left = (np.array(divmod(index, 9)) + 1) * CELL
    grey = cv2.cvtColor(flat[top + 6 : top + CELL - 6, left + 8 : left + CELL - 8], cv2.COLOR_RGB2GRAY)
    stretched = np.interp(grey, [grey[6:-6, 6:-6].min(), np.quantile(grey, 0.6) + 1], [0, 255])
    return np.pad(stretched.astype(np.uint8), ((2,), (8,)), constant_values=255)


def ours(flats, _):
    seen = np.concatenate([classify("cell", patches.cell_patches(flat).ink)["symbol"] for flat in flats])
    return seen[:, [0, *map(SYMBOLS.index, DIGITS)]].argmax(1)


def tesseract(_, crops):
    with tempfile.TemporaryDirectory() as folder:
        cv2.imwritemulti(path := f"{folder}/cells.tif", crops)
        command = ["tesseract", path, "-", "--psm", "10", "-c", f"tessedit_char_whitelist={DIGITS}"]
        environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
        pages = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL, env=environment)
    return [int(page.strip()[:1] or 0) for page in pages.split("\f")]


def rapidocr(_, crops):
    (model,) = Path(find_spec("rapidocr").origin).parent.glob("models/*_rec_*.onnx")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(model, options)
    characters = ["", *session.get_modelmeta().custom_metadata_map["character"].split("\n")]
    columns = [*map(characters.index, DIGITS)]
    inputs = (np.tile(crop.astype(np.float32) / 127.5 - 1, (1, 3, 1, 1)) for crop in crops)
    return [session.run(None, {"x": each})[0][0][:, columns].max(0).argmax() + 1 for each in inputs]


def main():
    samples = [*islice(wicht(Path(sys.argv[1])), 40)]
    flats = [*map(flat_grid, samples)]
    labels = np.array([list(sample.puzzles[0].cells) for sample in samples])
    crops = [cut_out(flats[photo], index) for photo, index in np.argwhere(labels)]
    print(f"| Reader | Of {len(crops):,} digits | Whole grids | Processor ms a grid |\n" + "| --- " * 4 + "|")
    for reader in (ours, tesseract, rapidocr):
        start, read = sum(os.times()[:4]), np.zeros_like(labels)
        read[labels >= (0 if reader is ours else 1)] = reader(flats, crops)
        milliseconds = (sum(os.times()[:4]) - start) * 1000 / len(samples)
        is_right = read == labels
        figures = is_right[labels > 0].sum(), is_right.all(1).sum(), round(milliseconds)
        print(f"| {reader.__name__} | {' | '.join(map(str, figures))} |", flush=True)


if __name__ == "__main__":
    main()
