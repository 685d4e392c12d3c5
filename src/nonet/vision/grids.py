"""Finds the grids in a picture: outlines propose places, and the lines that a grid must have confirm them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np
from numpy.polynomial.chebyshev import chebvander2d

from nonet.vision.patches import Array

SIZES = range(4, 17)
_SEARCH_SIDE = 1100
"""Outlines are looked for in a copy of the picture that is no larger."""
_SMALLEST_SIDE = 80
_MOST_OUTLINES = 120
_SIDE, _MARGIN = 420, 70
"""An outline is examined as a square of this side, with this margin around it."""
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)], np.float32) * _SIDE + _MARGIN
_VISIBLE = 0.08
"""How far a line must stand out, where the strongest is nearly 1."""
_CLEAR = 0.95
"""Where so much of a grid was seen, no other is looked for."""
_SURFACES = (
    (0, (1, 1), (0.3, 0.15)),
    (0.02, (2, 2), (0.3, 0.15)),
    (0.035, (4, 3), (0.25, 0.12)),
    (0.05, (8, 3), (0.45, 0.25, 0.12)),
)
"""Ever more curved pages: by how much each must fit better, its degrees, and how far it looks for lines."""


class Grid(NamedTuple):
    lattice: Array
    """The (x, y) of each crossing of its lines, by row and column."""
    seen: float
    """The share of its cells' sides that were seen."""

    @property
    def size(self) -> int:
        return len(self.lattice) - 1

    @property
    def corners(self) -> Array:
        """Clockwise from the top left."""
        return self.lattice[[0, 0, -1, -1], [0, -1, -1, 0]].astype(np.float32)

    @property
    def side(self) -> float:
        return float(cv2.contourArea(self.corners) ** 0.5)


def find_grids(grey: Array) -> list[Grid]:
    """The grids by rows, from the top left."""
    pyramid = [grey]
    while max(pyramid[-1].shape) > _SEARCH_SIDE and min(pyramid[-1].shape) > 1:
        pyramid.append(cv2.resize(pyramid[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
    found: list[Grid] = []
    is_dark = pyramid[-1][::8, ::8].mean() < 80
    for has_light_lines in (is_dark, not is_dark):
        for outline in _distinct(_outlines(~pyramid[-1] if has_light_lines else pyramid[-1])):
            outline = (outline + 0.5) * 2 ** (len(pyramid) - 1) - 0.5
            if not any(grid.seen > _CLEAR and _share(grid.corners, outline) for grid in found):
                found += filter(None, [_grid_at(pyramid, outline, has_light_lines)])
        if any(grid.seen > _CLEAR and grid.side**2 > 0.08 * grey.size for grid in found):
            break
    kept: list[Grid] = []
    for grid in sorted(found, key=lambda grid: -grid.size * grid.seen**3):
        if not any(_share(grid.corners, other.corners) for other in kept):
            kept.append(grid)
    return _by_rows(kept)


def _share(first: Array, second: Array) -> bool:
    """Whether two quadrilaterals have much of their area in common, or the first holds much of the second."""
    return cv2.intersectConvexConvex(first, second)[0] > 0.3 * cv2.contourArea(second)


def _by_rows(grids: list[Grid]) -> list[Grid]:
    left, ordered = sorted(grids, key=lambda grid: grid.corners[:, 1].mean()), []
    while left:
        bottom = left[0].corners[:, 1].mean() + left[0].side / 2
        row = [grid for grid in left if grid.corners[:, 1].mean() < bottom]
        ordered += sorted(row, key=lambda grid: grid.corners[:, 0].mean())
        left = left[len(row) :]
    return ordered


def _outlines(grey: Array) -> Iterator[tuple[float, Array]]:
    """Quadrilaterals around each large figure of dark lines, around each cluster of cells, and around all.

    Each comes after its promise, which is high if it is large and fits its figure closely.
    """
    height, width = grey.shape
    yield grey.size / 10, np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5
    darkness = cv2.subtract(cv2.blur(grey, (25, 25)), cv2.GaussianBlur(grey, (3, 3), 0))
    for threshold in (2, 9):
        lines = (darkness > threshold).astype(np.uint8)
        contours, _ = cv2.findContours(lines, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
        cells: Array = np.zeros_like(lines)
        figures = []
        for contour in contours:
            if len(contour) < 4 or min(cv2.boundingRect(contour)[2:]) < 9:
                continue
            figures.append(contour)
            if (hole := cv2.contourArea(contour, oriented=True)) > 80:
                short, long = sorted(cv2.minAreaRect(contour)[1])
                if hole > 0.7 * short * long and long < 1.6 * short and long < max(grey.shape) / 3:
                    cv2.drawContours(cells, [contour], 0, 1, cv2.FILLED)
        cells = cv2.morphologyEx(cells, cv2.MORPH_CLOSE, np.ones((11, 11), np.uint8))
        figures += cv2.findContours(cells, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        for figure in figures:
            if (
                min(cv2.boundingRect(figure)[2:]) >= _SMALLEST_SIDE
                and len(hull := cv2.convexHull(figure)) >= 4
            ):
                outline = cv2.approxPolyN(hull.astype(np.float32), 4).reshape(-1, 2)
                area = cv2.contourArea(figure)
                yield area * (area / (cv2.contourArea(outline) + 1)) ** 8, outline


def _distinct(outlines: Iterator[tuple[float, Array]]) -> list[Array]:
    """Those that could be a square seen at an angle, by promise, each clockwise from its top left."""
    kept: list[Array] = []
    for _, outline in sorted(outlines, key=lambda pair: -pair[0]):
        x, y = (outline - outline.mean(0)).T
        outline = outline[np.argsort(np.arctan2(y, x))]
        sides = np.linalg.norm(outline - np.roll(outline, 1, 0), axis=1)
        is_square = (
            len(sides) == 4
            and sides.max() < 2.2 * sides.min()
            and cv2.contourArea(outline) > 0.5 * sides.mean() ** 2
        )
        if is_square and all(abs(outline - other).max() > 0.015 * sides.mean() for other in kept):
            kept.append(outline)
    return kept[:_MOST_OUTLINES]


def _grid_at(pyramid: list[Array], outline: Array, has_light_lines: bool) -> Grid | None:
    level = int(np.clip(np.log2(cv2.contourArea(outline) ** 0.5 / _SIDE) + 0.4, 0, len(pyramid) - 1))
    to_square = cv2.getPerspectiveTransform((outline + 0.5) / 2**level - 0.5, _SQUARE)
    shape, paper = (_SIDE + 2 * _MARGIN,) * 2, 0 if has_light_lines else 255
    square: Array = cv2.warpPerspective(pyramid[level], to_square, shape, borderValue=(paper,))
    square = cv2.GaussianBlur(~square if has_light_lines else square, (3, 3), 0)
    ridges = [_upright_lines(square), _upright_lines(cv2.transpose(square))]
    fits = [_even_lines(ridge) for ridge in ridges]
    scores = {
        size: fits[0][size][0] + fits[1][size][0] for size in SIZES if min(fit[size][0] for fit in fits) > 0
    }
    for size in sorted(scores, key=lambda size: -scores[size])[:3]:
        columns, rows = (np.linspace(*fit[size][1:], size + 1) for fit in fits)
        if (x := _traced(ridges[0], columns, rows)) and (y := _traced(ridges[1], rows, columns)):
            lattice = cv2.perspectiveTransform(np.dstack([x[0], y[0].T]), np.linalg.inv(to_square))
            grid = Grid((lattice + 0.5) * 2**level - 0.5, (x[1] + y[1]) / 2)
            return grid if cv2.isContourConvex(grid.corners) else None
    return None


def _upright_lines(square: Array) -> Array:
    """How much each pixel looks like part of a long upright line, from 0 to 1, faint lines and bold alike."""
    ink = cv2.morphologyEx(square, cv2.MORPH_BLACKHAT, np.ones((1, 15), np.uint8))
    # Beside a dark frame or a tinted cell, a line shows only as a step.
    step = cv2.subtract(cv2.dilate(square, np.ones((1, 5), np.uint8)), square)
    ink = cv2.blur(cv2.max(ink, step), (1, 3))
    unbroken = cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones((27, 1), np.uint8)).astype(np.float32)
    grain, bold = np.quantile(unbroken[_MARGIN:-_MARGIN:16, _MARGIN:-_MARGIN], [0.6, 0.97]).tolist()
    # Text has much ink, but little of it is unbroken.
    return np.asarray(
        np.maximum(unbroken - grain, 0) / (cv2.blur(ink, (1, 27)) + np.float32(2 + 0.08 * bold))
    )


def _even_lines(ridge: Array) -> dict[int, tuple[float, float, float]]:
    """For each size, how well evenly spaced lines fit at best, and where the first and the last are then."""
    profile = cv2.GaussianBlur(ridge[_MARGIN:-_MARGIN].mean(0)[None], (0, 0), 2)
    profile = cv2.morphologyEx(profile, cv2.MORPH_TOPHAT, np.ones((1, 27), np.uint8))[0]
    # Each line counts for or against, so that a grid beats both a part of itself and a finer one.
    votes = np.minimum(profile / (np.quantile(profile, 0.9) + 0.02), 1) - 0.3
    first, last, inner = _placings()
    # A border may be missing, or cropped.
    borders = np.maximum(votes[first], 0) + np.maximum(votes[last], 0)
    borders -= (abs(first - _MARGIN) + abs(last - _MARGIN - _SIDE)) / 150
    fits = {}
    for size in SIZES:
        scores = votes.take(inner[size]).sum(0) + borders
        best = scores.argmax()
        fits[size] = scores[best] - 0.15 * size - 1, first[best], last[best]
    return fits


@cache
def _placings() -> tuple[Array, Array, dict[int, Array]]:
    """The places to try for the first line, for the last, and by size for those between."""
    shifts = np.arange(-_MARGIN + 10, _MARGIN + 20, 3)
    first, last = (each.ravel() for each in np.meshgrid(_MARGIN + shifts, _MARGIN + _SIDE - shifts))
    return first, last, {size: np.linspace(first, last, size + 1)[1:-1].round().astype(int) for size in SIZES}


def _traced(ridge: Array, columns: Array, rows: Array) -> tuple[Array, float] | None:
    """Where the upright lines really are at each crossing, as a page may curve, and how much of them is seen.

    None unless they run through every row, and end at the border.
    """
    size, pitch = len(columns) - 1, columns[1] - columns[0]
    height = rows[1] - rows[0]
    # A band for each row of cells, and one more above and below the grid.
    tops = np.r_[rows[0] - 0.35 * height, rows + 0.15 * height]
    bottoms = np.r_[rows - 0.15 * height, rows[-1] + 0.35 * height]
    ends = np.clip([tops, bottoms], 0, len(ridge) - 1).astype(int)
    bands: Array = np.array([ridge[top : bottom + 1].mean(0) for top, bottom in ends.T])
    bands = cv2.GaussianBlur(bands, (0, 1), 1.2)
    bands = bands - cv2.morphologyEx(bands, cv2.MORPH_OPEN, np.ones((1, int(pitch * 0.7) | 1), np.uint8))

    def peaks(bend: Array, reach: float) -> tuple[Array, Array]:
        """The strongest line within reach of each side: how far it is from even spacing, and its strength."""
        offsets = np.arange(-round(reach * pitch), round(reach * pitch) + 1)
        places = np.clip((columns + bend).round().astype(int)[..., None] + offsets, 0, bands.shape[1] - 1)
        strengths = bands[np.arange(size + 2)[:, None, None], places] * (
            1 - 0.3 * (offsets / offsets[-1]) ** 2
        )
        return np.take_along_axis(places, strengths.argmax(2)[..., None], 2)[..., 0] - columns, strengths.max(
            2
        )

    bend = np.zeros((size + 2, size + 1))
    if np.mean(peaks(bend, 0.3)[1][1:-1] > _VISIBLE) < 0.7:
        return None
    best_score, best_bend, strength = -1.0, bend, bend
    for penalty, degrees, reaches in _SURFACES:
        at_bands, at_crossings = _terms(size, min(degrees[0], size - 1), min(degrees[1], size // 3))
        known = at_bands[1:-1].reshape(size * (size + 1), -1)
        for reach in reaches:
            found, near = peaks(bend, reach)
            for _ in range(2):  # The second fit discounts what the first shows to be no grid line.
                weights = (near**2 / (1 + ((found - bend) / (0.4 * reach * pitch)) ** 2))[1:-1].ravel()
                normal = known.T * weights @ known + 0.002 * np.eye(known.shape[1])
                factors = np.linalg.solve(normal, known.T * weights @ found[1:-1].ravel())
                bend = at_bands @ factors
        if (score := peaks(bend, 0.04)[1][1:-1].sum() * (1 - penalty)) > best_score:
            best_score, best_bend, strength = score, at_crossings @ factors, peaks(bend, 0.12)[1]
        if best_score > 0.95 * peaks(bend, 0.45)[1][1:-1].sum():
            break
    seen = (strength > max(_VISIBLE, 0.25 * np.median(strength[1:-1])))[:, 1:-1]
    by_row, beyond = seen[1:-1].mean(1), seen[[0, -1]].mean(1)
    is_whole = by_row.mean() > 0.7 and by_row.min() > 0.4 and beyond.max() < 0.75
    return (columns + best_bend, by_row.mean()) if is_whole else None


@cache
def _terms(size: int, *degrees: int) -> list[Array]:
    """The terms of a polynomial over the grid: where lines cross the middles of bands, and other lines."""
    lines = np.arange(size + 1)
    middles = np.clip(np.arange(-1, size + 1) + 0.5, 0, size)
    grids = (np.meshgrid(lines * 2 / size - 1, rows * 2 / size - 1) for rows in (middles, lines))
    return [chebvander2d(across, down, degrees) for across, down in grids]
