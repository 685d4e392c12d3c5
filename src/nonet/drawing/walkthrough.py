"""The steps of a solve as one HTML page. Without scripts, or in print, it lists them all."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from html import escape
from importlib.resources import files
from string import Template

from nonet.drawing.figure import Figure
from nonet.drawing.svg import svg_document
from nonet.drawing.text import shown


def walkthrough_document(
    figures: Sequence[Figure], title: str, check: Callable[[], None] = lambda: None
) -> str:
    """Each figure's title and caption become text beside its picture."""
    entries, sections = [], []
    for number, figure in enumerate(figures):
        heading, sentence = _text(figure.title or ""), _text(figure.caption or "")
        check()
        picture = svg_document([figure._replace(title=None, caption=None)])
        entries.append(f'<li><a href="#s{number}">{heading}</a></li>')
        words = f"<div><h2>{heading}</h2><p>{sentence}</p></div>"
        sections.append(f'<section id="s{number}">{words}<figure>{picture}</figure></section>')
    template = Template(files(__package__).joinpath("walkthrough.html").read_text(encoding="utf-8"))
    return template.substitute(title=_text(title), entries="\n".join(entries), sections="\n".join(sections))


def _text(text: str) -> str:
    return escape(shown(text))
