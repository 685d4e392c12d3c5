"""The title page, the copyright page and the contents."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from nonet.drawing.book.rules_page import set_heading
from nonet.drawing.book.typesetting import GREY, LEADING, Page, Typesetter

_SMALL = 0.8


def set_title_page(setter: Typesetter, count: int) -> None:
    design, area = setter.design, setter.area
    setter.turn()
    setter.y = 0.18 * area.height
    size = area.width / 11
    if len(setter.lines(design.title, size, area.width, bold=True)) > 3:
        size *= 0.6
    setter.paragraph(design.title, size / setter.size, anchor=0.5, bold=True, after=1.2)
    setter.rule(setter.y, 1.5, inset=0.35 * area.width)
    setter.y += 1.6 * setter.size
    if design.subtitle:
        setter.paragraph(design.subtitle, 1.45, anchor=0.5, after=1)
    setter.paragraph(
        setter.labels("{count} puzzles" if count > 1 else "1 puzzle", count=count), 1.15, anchor=0.5
    )
    if design.author:
        setter.y = max(setter.y + setter.size, 0.72 * area.height)
        setter.paragraph(design.author, 1.45, anchor=0.5)


def set_copyright_page(setter: Typesetter) -> None:
    design, labels = setter.design, setter.labels
    setter.turn()
    if design.copyright:
        notice = [design.author, design.copyright.strip()]
    else:
        owner = labels("Copyright © {year} {author}", year=date.today().year, author=design.author or "")
        notice = [owner.strip(), labels("All rights reserved.")]
    text = "\n".join(filter(None, notice)) + "\n\n" + labels("Each puzzle has exactly one solution.")
    scale = 1 if design.large_print else _SMALL
    lines = setter.lines(f"{design.title}\n\n\n{text}", scale * setter.size, setter.area.width, bold=True)
    setter.y = max(0, setter.area.height - len(lines) * LEADING * scale * setter.size)
    setter.paragraph(design.title, scale, bold=True)
    setter.paragraph(text, scale)


def set_contents(setter: Typesetter, body: Sequence[Page], first_page: int) -> None:
    size, width, labels = setter.size, setter.area.width, setter.labels
    setter.turn(to_right_hand=True)
    set_heading(setter, labels("Contents"))
    for number, page in enumerate(body, first_page):
        for level, heading, puzzles in page.entries:
            setter.y += 0.7 * size * (not level)
            setter.need(1.6 * size * (2 - level))
            indent, right = 1.5 * size * level, width - 3 * size
            numbers = puzzles and labels("No. {numbers}", numbers=puzzles)
            for line in setter.lines(
                heading, size, (0.6 * width if numbers else right) - indent, not level
            ) or [""]:
                y = setter.y + LEADING * size / 2
                end = indent + setter.write(line, (indent, y), size, bold=not level)
                setter.y += LEADING * size
            if numbers:
                end += size + setter.write(
                    numbers, (end + size, y), 0.85 * size, fill=GREY, room=right - end - size
                )
            taken = setter.write(str(number), (width, y), size, anchor=1, bold=not level)
            setter.leader((end + size / 2, y + 0.3 * size), width - taken - size / 2)
            setter.y += 0.15 * size
