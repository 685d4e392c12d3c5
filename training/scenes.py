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


class Scene:
    """One grid. `ink` is how much ink covers each pixel, from 0 to 255."""

    def __init__(self, seed, is_killer):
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
            self._draw_cages()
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
            0, random.uniform(0, 0.02 if self.is_killer else 0.04), (SIZE + 1,) * 2 + (2,)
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
        height = random.uniform(0.36, 0.62 if self.is_killer else 0.8)
        filled = random.choice([0, 0.1, 0.5]) if self.is_killer else random.uniform(0.4, 0.9)
        by_hand = random.choice([0, 0, 0.6]) if self.is_photo else 0
        marked, has_letters = random.choice([0, 0, 0.7]), random.random() < 0.2
        shift = random.gauss(0, 0.02), random.gauss(0.04 * self.is_killer, 0.04)
        for index in range(SIZE**2):
            y, x = np.add(divmod(index, SIZE), 0.5)
            if random.random() >= filled:
                if random.random() < marked:
                    self._draw_marks(x, y, index, by_hand)
                elif self.is_photo and random.random() < 0.15:  # From the back of the page, or rubbed out.
                    mask = glyphs.printed(random.choice("2345679aeS"), glyphs.any_font(random))[:, ::-1]
                    self._stamp(
                        mask, random.gauss(x, 0.15), random.gauss(y, 0.15), height, random.uniform(0, 0.14)
                    )
                continue
            is_handwritten = random.random() < by_hand
            symbol = random.choice(SYMBOLS[1:] if has_letters and not is_handwritten else "123456789")
            self.cells[index, :3] = SYMBOLS.index(symbol), is_handwritten, 0
            if is_handwritten:
                place = random.gauss(x, 0.06), random.gauss(y, 0.06), random.uniform(0.45, 0.85)
                self._stamp(glyphs.handwritten(symbol, random), *place, random.uniform(0.22, 1), 0.14)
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
        height, spread = random.uniform(0.13, 0.26), random.uniform(0.26, 0.32)
        style = random.choice(["keypad", "keypad", "row", "corners"])
        if self.is_killer:  # They keep clear of the total.
            height, spread, y, style = (
                random.uniform(0.11, 0.17),
                0.2,
                y + 0.09,
                random.choice(["keypad", "row"]),
            )
        level = y - random.choice([0, 0.28]) if by_hand and not self.is_killer else y
        height *= 1.3 if by_hand and style == "row" else 1
        for rank, digit in enumerate(digits):
            if style == "row":
                place = x + (rank - (len(digits) - 1) / 2) * min(0.75 * height, 0.8 / len(digits)), level
            else:
                slot = digit if style == "keypad" else (0, 2, 6, 8, 1, 7, 3)[rank]
                place = x + (slot % 3 - 1) * spread, y + (slot // 3 - 1) * spread
            text = str(digit + 1)
            mask = glyphs.handwritten(text, random) if by_hand else glyphs.printed(text, font)
            self._stamp(mask, *place, height, strength)
        if not self.is_killer:
            self.corners[index] = UNKNOWN

    def _draw_cages(self):
        random = self.random
        cages = np.arange(SIZE**2)
        for first, second in random.sample(_EDGES, random.randint(35, 70)):
            cages[cages == cages[second]] = cages[first]
        if random.random() < 0.2:
            cages[np.isin(cages, random.sample(range(SIZE**2), 30))] = -1
        for edge, (first, second) in enumerate(_EDGES):
            self.edges[edge, :2] = (cages[first] != cages[second]) * (cages[[first, second]] >= 0)
        inset = round(random.uniform(0.055, 0.15) * PITCH)
        self._draw_outlines(cages.reshape(SIZE, SIZE), inset)
        height, offset = random.uniform(0.13, 0.29), random.uniform(0.04, inset / PITCH + 0.04)
        for cage, index in zip(*np.unique(cages, return_index=True), strict=True):
            if cage >= 0:
                total = random.choice(
                    [random.randint(1, 45)] * 7 + [random.randint(1, 19)] * 4 + [random.randint(1, 99)]
                )
                y, x = np.add(divmod(index, SIZE), (random.gauss(offset, 0.012), random.gauss(offset, 0.012)))
                mask = glyphs.printed(str(total), glyphs.any_font(random))
                self._stamp(
                    mask, x, y, height * random.uniform(0.9, 1.1), random.uniform(0.7, 1), is_corner=True
                )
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
        centres = [np.add(divmod(index, SIZE)[::-1], 0.5) for index in range(SIZE**2)]
        for _ in range(random.randint(0, 6)):
            strength, width = random.choice(
                [(random.randint(40, 130), random.randint(5, 20)), (random.randint(70, 200), 2)]
            )
            here = random.randrange(SIZE**2)
            for _ in range(random.randint(2, 7)):
                down, right = random.choice([(0, 1), (1, 0), (0, -1), (-1, 0), (1, 1), (1, -1)])
                if 0 <= here // SIZE + down < SIZE and 0 <= here % SIZE + right < SIZE:
                    there = here + down * SIZE + right
                    self._line(centres[here], centres[there], strength, width)
                    self.cells[[here, there], 3] = 1
                    if not (down and right):
                        self.edges[_EDGES.index((min(here, there), max(here, there))), 2] = 1
                    here = there
        for index in random.sample(range(SIZE**2), random.randint(0, 10)):
            centre, radius = np.int32((centres[index] + 1) * PITCH), random.randint(20, 28)
            strength, width = random.choice([(random.randint(35, 110), -1), (random.randint(80, 255), 2)])
            if random.random() < 0.75:
                cv2.circle(self.ink, centre, radius, strength, width, cv2.LINE_AA)
            else:
                cv2.rectangle(self.ink, centre - radius + 3, centre + radius - 3, random.randint(35, 110), -1)
            self.cells[index, 3] = 2
        for edge in random.sample(range(len(_EDGES)), random.randint(0, 30)):
            middle = sum(centres[index] for index in _EDGES[edge]) / 2
            if random.random() < 0.6:
                centre = np.int32((middle + 1) * PITCH)
                cv2.circle(
                    self.ink, centre, random.randint(5, 10), 255, random.choice([-1, 1, 2]), cv2.LINE_AA
                )
            else:
                mask = glyphs.printed(random.choice("XV<>"), glyphs.any_font(random))
                self._stamp(mask, *middle, random.uniform(0.18, 0.32))
            self.edges[edge, 2] = 2

    def _on_paper(self):
        random = self.random
        tints = np.ones((SIZE + 2,) * 2, np.float32)
        if random.random() < 0.5:
            tints[self.noise.random(tints.shape) < 0.35] = random.uniform(0.65, 0.97)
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
    scene = Scene(seed, is_killer=random.random() < {"cell": 0.17, "corner": 0.93, "edge": 0.6}[network])
    flat = scene.flat()
    if network == "edge":
        return patches.edge_patches(flat).ink, scene.edges
    if network == "corner":  # Most corners are empty, and teach little.
        kept = (scene.corners[:, 1] != 10) | (scene.noise.random(SIZE**2) < 0.35)
        return patches.corner_patches(flat).ink[kept], scene.corners[kept]
    ink, labels = patches.cell_patches(flat).ink, scene.cells
    for index in np.flatnonzero((labels[:, 2] == 0) & (scene.noise.random(SIZE**2) < 0.13)):
        turn = random.randint(1, 3)
        ink[index], labels[index, :3] = np.rot90(ink[index], turn).copy(), (UNKNOWN, UNKNOWN, turn)
    return ink, labels
