"""Joins the scripts, styles and pieces in web/ into one page: the review's, or the live one."""

import re
from pathlib import Path

import chess.svg

WEB_FOLDER = Path(__file__).with_name("web")
"""What both pages share. The folder `page` in it is the review's own."""
SHARED_STYLES = ("base.css", "board.css", "stage.css", "review.css")

_IMPORT = re.compile(r'^import \{[^}]*\} from "([^"]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def assembled_page(template: Path, module: Path, style: Path) -> str:
    styles = [*(WEB_FOLDER / name for name in SHARED_STYLES), style]
    parts = {
        "style": "\n".join(path.read_text(encoding="utf-8") for path in styles),
        "script": _joined_modules(module.resolve(), set()),
        "pieces": "".join(chess.svg.PIECES.values()),
    }
    page = template.read_text(encoding="utf-8")
    for name, part in parts.items():
        page = page.replace(f"@{name}@", part)
    return page


def _joined_modules(path: Path, done: set[Path]) -> str:
    """A module after all that it imports, as one script. No two may define the same name."""
    if path in done:
        return ""
    done.add(path)
    source = path.read_text(encoding="utf-8")
    imported = ((path.parent / name).resolve() for name in _IMPORT.findall(source))
    earlier = "".join(_joined_modules(each, done) for each in imported)
    return earlier + _EXPORT.sub("", _IMPORT.sub("", source)) + "\n"
