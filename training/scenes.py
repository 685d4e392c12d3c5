"""Made-up grids as apps and newspapers show them, spoilt as cameras spoil them, with their labels.

The digits obey no rule, and fonts change from cell to cell, so that one grid teaches as much as it can.
"""

from random import Random

import cv2
import numpy as np

from nonet.vision import patches
from nonet.vision.network import SYMBOLS
from training import glyphs

SIZE, PITCH = 9, 64
UNKNOWN = -100
"""A label that is left out of the loss."""
_EDGES = patches.edges_of(SIZE)
_CENTRES = np.array([divmod(index, SIZE)[::-1] for index in range(SIZE**2)]) + 0.5


class Scene:
    """One grid. `ink` is how much ink covers each pixel, from 0 to 255."""

    def __init__(self, seed, is_killer, extra_totals=0.0):
        self.random = random = Random(seed)
        self.noise = np.random.default_rng(seed)
        self.is_photo = random.random() < (0.3 if is_killer else 0.6)
        self.is_killer = is_killer
        self.ink = np.zeros(((SIZE + 2) * PITCH,) * 2, np.uint8)
        self.cells = np.tile((0, UNKNOWN, 4, 0), (SIZE**2, 1))
        self.corners = np.tile((0, 10), (SIZE**2, 1))
        self.edges = np.zeros((len(_EDGES), 3), int)
        if random.random() < 0.22:
            self._draw_clues()
        if is_killer:
            self._draw_cages(extra_totals)
        self._draw_lines()
        self._draw_contents()

    def flat(self):
        """As `nonet.vision` would flatten it, having found the lines a little off their places."""
        random = self.random
        pitch = random.choice([random.uniform(18, 34), random.uniform(34, 64), random.uniform(44, 64)])
        pitch = max(pitch, random.uniform(34, 50)) if self.is_killer else pitch
        side = round(pitch * (SIZE + 2))
        picture = cv2.resize(self._on_paper(), (side, side), interpolation=cv2.INTER_AREA)
        picture = self._photographed(picture, pitch) if self.is_photo else picture
        picture = np.clip(picture, 0, 255).astype(np.uint8)
        if self.is_photo or random.random() < 0.4:
            quality = [cv2.IMWRITE_JPEG_QUALITY, random.randint(30, 95)]
            picture = cv2.imdecode(cv2.imencode(".jpg", picture, quality)[1], cv2.IMREAD_GRAYSCALE)
        steps = np.arange(1, SIZE + 2)
        error = self.noise.normal(
            0, random.uniform(0, 0.015 if self.is_killer else 0.035), (SIZE + 1,) * 2 + (2,)
        )
        lattice = np.dstack(np.meshgrid(steps, steps)) + error + self.noise.normal(0, 0.012, 2)
        return patches.flattened(picture, lattice * side / (SIZE + 2) - 0.5)

    def _stamp(self, mask, x, y, height, strength=1.0, wobble=0.0, is_corner=False):
        """Put a glyph at a place, both in cells. A total clears the outline under it."""
        random, scale = self.random, height * PITCH / glyphs.HEIGHT
        width = min(mask.shape[1] * scale * random.uniform(0.85, 1.15), PITCH * (0.5 if is_corner else 0.85))
        shape = max(2, round(width)), max(2, round(height * PITCH))
        mask = cv2.resize(mask, shape, interpolation=cv2.INTER_AREA if scale < 0.6 else cv2.INTER_LINEAR)
        if wobble:
            mask = cv2.copyMakeBorder(mask, 6, 6, 10, 10, cv2.BORDER_CONSTANT)
            turn = np.array([[1, random.gauss(-0.6 * wobble, wobble)], [random.gauss(0, wobble / 2), 1]])
            centre = np.array(mask.shape[::-1]) / 2
            mask = cv2.warpAffine(mask, np.c_[turn, centre - turn @ centre], mask.shape[::-1])
        rows, columns = mask.shape
        left, top = (x + 1) * PITCH, (y + 1) * PITCH
        left, top = (left, top) if is_corner else (left - columns / 2, top - rows / 2)
        left, top = round(left), round(top)
        if is_corner and random.random() < 0.85:
            gap = random.randint(0, 3)
            self.ink[top - gap : top + rows + gap, left - gap : left + columns + gap] = 0
        area = self.ink[top : top + rows, left : left + columns]
        np.maximum(area, (mask * strength).astype(np.uint8), out=area)

    def _line(self, start, end, strength, width):
        ends = (tuple(round(((each + 1) * PITCH - 0.5) * 8) for each in point) for point in (start, end))
        cv2.line(self.ink, *ends, strength, width, cv2.LINE_AA, 3)

    def _draw_lines(self):
        random = self.random
        thin, thick = random.choice([1, 1, 2, 2, 3]), random.choice([2, 3, 4, 4, 5, 6, 8])
        faint, strong = random.choice([255, random.randint(25, 255)]), random.randint(170, 255)
        layer, is_jigsaw = np.zeros_like(self.ink), random.random() < 0.2
        for line in range(SIZE + 1):
            for step in range(SIZE):
                for side in (layer, layer.T):
                    is_thick = line in (0, SIZE) or (random.random() < 0.4 if is_jigsaw else line % 3 == 0)
                    width, strength = (thick, strong) if is_thick else (thin, faint)
                    start = (line + 1) * PITCH - (width + random.randint(0, 1) * is_jigsaw) // 2
                    area = side[(step + 1) * PITCH - 1 : (step + 2) * PITCH + 1, start : start + width]
                    np.maximum(area, strength, out=area)
        if random.random() < 0.2:  # A dark frame, or a screenshot cropped at the border.
            layer[:PITCH] = layer[-PITCH:] = layer[:, :PITCH] = layer[:, -PITCH:] = strong
        np.maximum(self.ink, layer, out=self.ink)

    def _draw_contents(self):
        random = self.random
        height = random.uniform(0.3, 0.65) if self.is_killer else random.uniform(0.32, 0.85)
        filled = random.choice([0, 0.2, 0.6]) if self.is_killer else random.uniform(0.4, 0.9)
        by_hand = random.choice([0, 0, 0.65]) if self.is_photo else 0
        marked, has_letters = random.choice([0, 0.6 * bool(by_hand), 0.7]), random.random() < 0.2
        shift = random.gauss(0, 0.025), random.gauss(0.04 * self.is_killer, 0.045)
        pen = random.uniform(0.22, 1)
        for index in range(SIZE**2):
            y, x = np.add(divmod(index, SIZE), 0.5)
            is_filled = random.random() < filled
            if self.is_photo and random.random() < 0.12:  # From the back of the page, or rubbed out.
                mask = glyphs.printed(random.choice("2345679aeS"), glyphs.any_font(random))[:, ::-1]
                place = random.gauss(x, 0.15), random.gauss(y, 0.15)
                self._stamp(mask, *place, height, random.uniform(0, 0.14))
            if not is_filled:
                if random.random() < marked:
                    self._draw_marks(x, y, index, by_hand)
                continue
            is_handwritten = random.random() < by_hand
            symbol = random.choice(SYMBOLS[1:] if has_letters and not is_handwritten else "123456789")
            self.cells[index, :3] = SYMBOLS.index(symbol), is_handwritten, 0
            if is_handwritten:
                place = random.gauss(x, 0.07), random.gauss(y, 0.06), random.uniform(0.42, 0.92)
                self._stamp(glyphs.handwritten(symbol, random), *place, pen * random.uniform(0.75, 1), 0.14)
                continue
            text = random.choice("HKLMNPRUVWXY#*+") if symbol == "?" else symbol
            strength = random.choice([1, random.uniform(0.7 if self.is_photo else 0.35, 1)])
            place = random.gauss(x + shift[0], 0.012), random.gauss(y + shift[1], 0.012)
            mask = glyphs.printed(text, glyphs.any_font(random))
            self._stamp(mask, *place, height * random.uniform(0.95, 1.05), strength, 0.03 * self.is_photo)

    def _draw_marks(self, x, y, index, by_hand):
        random = self.random
        digits = sorted(random.sample(range(9), random.choice([1, 1, 2, 2, 3, 3, 4, 5, 7])))
        font, strength = glyphs.any_font(random), random.uniform(0.35, 1)
        height, spread = random.uniform(0.11, 0.26), random.uniform(0.26, 0.32)
        style, level = random.choice(["keypad", "keypad", "row", "corners"]), y
        if self.is_killer:  # They keep clear of the total.
            height, spread, y = random.uniform(0.11, 0.17), 0.2, y + 0.09
            style = random.choice(["keypad", "row"])
        elif by_hand and len(digits) in (2, 3):
            style, height, level = "row", random.uniform(0.22, 0.45), y - random.uniform(0, 0.25)
        elif by_hand or (style == "corners" and len(digits) < 4):
            height *= 1.25
        for rank, digit in enumerate(digits):
            if style == "row":
                place = x + (rank - (len(digits) - 1) / 2) * min(0.75 * height, 0.85 / len(digits)), level
            else:
                slot = digit if style == "keypad" else (0, 2, 6, 8, 1, 7, 3)[rank]
                place = x + (slot % 3 - 1) * spread, y + (slot // 3 - 1) * spread
            text = str(digit + 1)
            mask = glyphs.handwritten(text, random) if by_hand else glyphs.printed(text, font)
            self._stamp(mask, *place, height, strength)
        if not self.is_killer:
            self.corners[index] = UNKNOWN

    def _draw_cages(self, extra_totals):
        random = self.random
        cages = np.arange(SIZE**2)
        for first, second in random.sample(_EDGES, random.randint(35, 70)):
            cages[cages == cages[second]] = cages[first]
        if random.random() < 0.2:
            cages[np.isin(cages, random.sample(range(SIZE**2), 30))] = -1
        for edge, (first, second) in enumerate(_EDGES):
            self.edges[edge, :2] = (cages[first] != cages[second]) * (cages[[first, second]] >= 0)
        inset = round(random.uniform(0.05, 0.15) * PITCH)
        self._draw_outlines(cages.reshape(SIZE, SIZE), inset)
        height, offset = random.uniform(0.11, 0.28), random.uniform(0.03, inset / PITCH + 0.05)
        offsets = max(0.02, random.gauss(offset, 0.02)), max(0.03, random.gauss(offset, 0.02))
        firsts = np.unique(cages, return_index=True)[1]
        for index in np.flatnonzero(cages >= 0):
            if random.random() < (0.93 if index in firsts else extra_totals):
                total = random.randint(1, random.choice([45] * 7 + [19] * 4 + [99]))
                y, x = np.add(divmod(index, SIZE), offsets) + self.noise.normal(0, 0.008, 2)
                mask = glyphs.printed(str(total), glyphs.any_font(random))
                size, strength = height * random.uniform(0.9, 1.1), random.uniform(0.7, 1)
                self._stamp(mask, x, y, size, strength, is_corner=True)
                self.corners[index], self.cells[index, 2] = divmod(total, 10), 0

    def _draw_outlines(self, cages, inset):
        """An outline is where the distance to the nearest other cage is the inset."""
        random = self.random
        areas = np.pad(cages + 1, 1).astype(np.uint8).repeat(PITCH, 0).repeat(PITCH, 1)

        def inside(distance):
            square = np.ones((2 * distance + 1,) * 2, np.uint8)
            return (cv2.erode(areas, square) == cv2.dilate(areas, square)) & (areas > 0)

        outline = inside(inset) & ~inside(inset + random.choice([1, 1, 2]))
        period, share = random.uniform(3, 13), random.choice([0.4, 0.5, 0.6, 0.7, 0.7, 1])
        steps = np.arange(len(areas))
        dashes = (np.arange(2 * len(areas)) % period < share * period)[steps[:, None] + steps]
        self.ink[outline & dashes] = random.choice([255, random.randint(90, 255)])

    def _draw_clues(self):
        """Lines, dots, signs and shapes, which must be noticed and must not hide the digits."""
        random = self.random
        for _ in range(random.randint(0, 6)):
            self._draw_path()
        for index in random.sample(range(SIZE**2), random.randint(0, 8)):
            centre, radius = np.int32((_CENTRES[index] + 1) * PITCH), random.randint(20, 28)
            strength, width = random.choice([(random.randint(35, 110), -1), (random.randint(80, 255), 2)])
            if random.random() < 0.7:
                cv2.circle(self.ink, centre, radius, strength, width, cv2.LINE_AA)
            else:
                cv2.rectangle(self.ink, centre - radius, centre + radius, random.randint(35, 110), -1)
            self.cells[index, 3] = 2
        for _ in range(random.choice([0, 0, 3])):  # A quadruple's circle, on a crossing.
            row, column = random.randint(1, SIZE - 1), random.randint(1, SIZE - 1)
            centre, radius = ((column + 1) * PITCH, (row + 1) * PITCH), random.randint(15, 21)
            cv2.circle(self.ink, centre, radius, 0, -1)
            cv2.circle(self.ink, centre, radius, 230, random.randint(1, 2), cv2.LINE_AA)
            self._stamp(
                glyphs.printed(str(random.randint(11, 99)), glyphs.any_font(random)), column, row, 0.2
            )
            self.cells[row * SIZE + column - np.array([0, 1, SIZE, SIZE + 1]), 3] = 2
        for edge in random.sample(range(len(_EDGES)), random.randint(0, 30)):
            middle = _CENTRES[list(_EDGES[edge])].mean(0)
            if random.random() < 0.6:
                centre, radius = np.int32((middle + 1) * PITCH), random.randint(5, 10)
                cv2.circle(self.ink, centre, radius, random.choice([0, 255]), -1, cv2.LINE_AA)
                cv2.circle(self.ink, centre, radius, 255, random.randint(1, 2), cv2.LINE_AA)
            else:
                mask = glyphs.printed(random.choice("XV<>"), glyphs.any_font(random))
                self._stamp(random.choice([mask, mask.T]), *middle, random.uniform(0.18, 0.32))
            self.edges[edge, 2] = 2

    def _draw_path(self):
        """A thermometer, an arrow or a plain line."""
        random, is_thin = self.random, self.random.random() < 0.45
        strength = random.randint(70, 220) if is_thin else random.randint(40, 130)
        width, here = random.randint(1, 3) if is_thin else random.randint(5, 20), random.randrange(SIZE**2)
        start, step = here, np.zeros(2)
        for _ in range(random.randint(2, 7)):
            down, right = random.choice([(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1), (-1, 1)])
            if 0 <= here // SIZE + down < SIZE and 0 <= here % SIZE + right < SIZE:
                there, step = here + down * SIZE + right, np.array([right, down]) / np.hypot(down, right)
                self._line(_CENTRES[here], _CENTRES[there], strength, width)
                self.cells[[here, there], 3] = 1
                if not (down and right):
                    self.edges[_EDGES.index((min(here, there), max(here, there))), 2] = 1
                here = there
        if random.random() < 0.6:
            centre, radius = np.int32((_CENTRES[start] + 1) * PITCH), random.randint(21, 27)
            cv2.circle(self.ink, centre, radius, 0 if is_thin else strength, -1, cv2.LINE_AA)
            cv2.circle(self.ink, centre, radius, strength, min(width, 3), cv2.LINE_AA)
            self.cells[start, 3] = 2
            for side in (1, -1) * is_thin:
                barb = 0.17 * (side * step[::-1] * (1, -1) - step)
                self._line(_CENTRES[here], _CENTRES[here] + barb, strength, width)

    def _on_paper(self):
        random = self.random
        tints = np.ones((SIZE + 2,) * 2, np.float32)
        if random.random() < 0.5:
            tints[self.noise.random(tints.shape) < 0.35] = random.uniform(0.55, 0.97)
        ink = self.ink
        if self.is_photo and not self.is_killer and random.random() < 0.2:  # Newsprint spreads.
            ink = cv2.dilate(ink, np.ones((2, 2), np.uint8))
        paper = tints.repeat(PITCH, 0).repeat(PITCH, 1)
        picture = paper * (255 - ink * np.float32(random.uniform(0.7, 1)))
        if not self.is_photo and random.random() < 0.25:  # A selected cell has a frame, or is dark.
            for _ in range(4):
                y, x = (random.randint(1, SIZE) * PITCH for _ in range(2))
                area = picture[y + 1 : y + PITCH - 1, x + 1 : x + PITCH - 1]
                if random.random() < 0.5 or self.is_killer:
                    area[:] = 255 - area * random.uniform(0.5, 1)
                else:
                    cv2.rectangle(
                        picture, (x + 2, y + 2), (x + PITCH - 3, y + PITCH - 3), 100, random.randint(2, 5)
                    )
        if not self.is_photo and random.random() < 0.15:  # Textured paper.
            picture = picture * (1 - 0.04 * self._clouds(random.randint(100, 400), len(picture)))
        return picture

    def _photographed(self, picture, pitch):
        random, side = self.random, len(picture)
        blur = pitch * random.uniform(0.005, 0.022 if self.is_killer else random.choice([0.03, 0.075]))
        picture = cv2.GaussianBlur(
            picture, (0, 0), blur * random.uniform(0.7, 1.2), sigmaY=blur * random.uniform(0.7, 1.2)
        )
        contrast = random.uniform(0.3, 0.9)
        picture = picture * contrast + (1 - contrast) * random.uniform(90, 230)
        light = 1 + random.uniform(0, 0.12) * self._clouds(5, side)
        light += random.uniform(0, 0.025) * self._clouds(random.randint(20, 90), side)
        if random.random() < 0.3:  # The edge of a shadow, or a crease.
            shadow = np.zeros_like(light)
            ends = [(random.randrange(side), random.randrange(side)) for _ in range(2)]
            cv2.line(shadow, *ends, random.uniform(0.1, 0.35), random.choice([2, 4, side // 3]))
            light -= cv2.blur(shadow, (random.randint(3, 15),) * 2)
        picture = picture * light + random.uniform(0.5, 5) * self._clouds(
            round(side / random.uniform(1, 2.5)), side
        )
        if random.random() < 0.4:  # Cameras sharpen.
            picture += random.uniform(0.3, 1.5) * (picture - cv2.GaussianBlur(picture, (0, 0), 1.5))
        return picture

    def _clouds(self, grain, side):
        return cv2.resize(self.noise.standard_normal((grain, grain), np.float32), (side, side))


def examples(network, seed):
    """The patches of one grid for this network, and their labels by head."""
    random = Random(f"{network} {seed}")
    is_killer = random.random() < {"cell": 0.2, "corner": 0.95, "edge": 0.55}[network]
    scene = Scene(seed, is_killer, extra_totals=0.55 * (network == "corner"))
    flat = scene.flat()
    if network == "edge":
        return patches.edge_patches(flat).ink, scene.edges
    if network == "corner":
        return patches.corner_patches(flat).ink, scene.corners
    ink, labels = patches.cell_patches(flat).ink, scene.cells
    for index in np.flatnonzero((labels[:, 2] == 0) & (scene.noise.random(SIZE**2) < 0.13)):
        turn = random.randint(1, 3)
        ink[index], labels[index, :3] = np.rot90(ink[index], turn).copy(), (UNKNOWN, UNKNOWN, turn)
    return ink, labels
