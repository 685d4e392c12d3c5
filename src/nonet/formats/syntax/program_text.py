"""Finds a grid literal in a line of any program, and strips what its language wraps around the brackets."""

from __future__ import annotations

import re
from collections.abc import Callable

from nonet.formats.syntax.raw import Role

_DECORATION = r"""(?x)
    \bnew\s*[\w.<>]*\s*(?:\[[\d, ]*\])*\s*(?=\{)        # new int[,] {
  | (?:\[(?:\d*|\.\.\.|_)\])+[a-z]\w*\s*(?=\{)           # [9][9]int{
  | (?:\bvec!|\#2[Aa]|[\#&@])(?=[\[({]) | ['`](?=\()       # vec![  #2A(  &[  '(
  | (?<=\()/ | /(?=\)) | [&\\]\s*$ | (?<=[ ;,])\.\.\.\s*$  # (/ /) and line continuations
  | (?<![\w.])\.(?=\{) | (?<=\()(?:list|vector)\b           # .{  (list
  | \bJust\b | <[\w<>, ]*>(?=[(\[])"""
_OPENERS = r"(?:(?:[A-Za-z_][\w.]*+)?\(\s*+|[\[{]\|?\s*+)++"
_CELL = r"""(?:-?[0-9]{1,3}\b|_\w*+|["'][\w.*?-]{0,2}["']|\b(?:None|null|nil|NA|Nothing|Some\(\d+\))|\.)"""
_ROW = rf"""(?:{_CELL}(?:\s*+[,;]\s*+|\s++)){{3}}{_CELL}|["'][0-9._*x? -]{{4,}}["']"""
_SHORT_LIST = r"(?:[\w-]{1,3}[\s,;]*+){1,15}+[\])}]"
_BESIDE_A_GRID = ("box", "layout", "regions", "extra regions", "cages", "totals", "variant", "rules", "clues")
_NAME = r"""(?:letting\s+(\w+)\s+be|\b(\w+)\s*(?:\[[\w ]*\]\s*)*(?::[^=]*)?(?::?=|<-|:))"""


def bare(text: str) -> str:
    """The line with only plain brackets, and each in its old place."""
    return re.sub(_DECORATION, lambda found: " " * len(found[0]), text)


def grid_start(text: str, following: str = "") -> int | None:
    """Where the brackets open that lead to a row of cells, on this line or in the text that follows."""
    code = bare(text)
    for opening in re.finditer(_OPENERS, code):
        before = code[: opening.start()]
        are_candidates = opening[0] == "[" and not re.search(r"[=(]|[A-Za-z] $", before)
        if before.count('"') % 2 or are_candidates or re.match(rf"\W*{_CELL}\W+{_CELL}", before):
            return None  # A field of a table, or a row of cells.
        rest = code[opening.end() :]
        if len(re.findall(r"[\[({]", opening[0])) == 1 and re.match(_SHORT_LIST, rest):
            continue
        if re.fullmatch(r"\s*(?:(?:[#%]|//).*)?", rest):
            rest = re.sub(rf"^\s*(?:{_OPENERS})?", "", bare(following))
        if re.match(_ROW, rest):
            return opening.start()
    return None


def field_start(text: str, role_of: Callable[[str], Role | None]) -> tuple[str, int] | None:
    """The name and the start of a literal that says something of a puzzle, as `cages = [` does."""
    if not text.lstrip()[:1].isalpha():
        return None
    if not (named := re.search(_NAME, text[:200])) or re.search(r"""[{("']""", text[: named.start()]):
        return None
    name = (named[1] or named[2]).lower()
    opening = re.match(rf"\s*(?:[\w.]+\((?:\s*1\.\.\w+,)+\s*)?(?={_OPENERS})", bare(text)[named.end() :])
    if not opening or role_of(name) not in _BESIDE_A_GRID:
        return None
    return name, named.end() + opening.end()
