"""Runs azx in tmux, presses keys, and prints the screen as SVG.

python3 docs/screenshot.py target/release/azx > docs/screenshot.svg
"""

import argparse
import html
import os
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

CELL_WIDTH, CELL_HEIGHT, PADDING = 9, 18, 12
# Background, foreground, then red, green, yellow, blue, magenta and cyan.
DARK = ["#1b1e24", "#d8dee9", "#f47067", "#8ddb8c", "#e3b341", "#6cb6ff", "#dcbdfb", "#56d4dd"]
LIGHT = ["#ffffff", "#1f2328", "#cf222e", "#116329", "#9a6700", "#0969da", "#8250df", "#1b7c83"]
README_KEYS = ["storage account", "Enter", "f", "defaultaction", "Enter", "Escape", "C-d", "C-u"]


@dataclass(frozen=True)
class Pen:
    color: int = 1
    bold: bool = False
    dim: bool = False
    underline: bool = False
    reverse: bool = False

    def after(self, parameters: str) -> "Pen":
        pen = self
        for code in map(int, re.sub(r"38;5;(\d)", r"3\1", parameters or "0").split(";")):
            if code == 0:
                pen = Pen()
            elif 31 <= code <= 36 or code == 39:
                pen = replace(pen, color=1 if code == 39 else code - 29)
            else:
                pen = replace(
                    pen,
                    bold=pen.bold or code == 1,
                    dim=pen.dim or code == 2,
                    underline=pen.underline or code == 4,
                    reverse=pen.reverse or code == 7,
                )
        return pen


def capture(binary: str, columns: int, rows: int, keys: list[str], cache: str | None) -> str:
    with tempfile.TemporaryDirectory() as scratch:
        environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "AZX_CACHE_DIR": cache or scratch}

        def tmux(*arguments: str) -> str:
            command = ["tmux", "-u", "-f", os.devnull, "-S", f"{scratch}/socket", *arguments]
            return subprocess.check_output(command, env=environment, cwd=scratch, encoding="utf-8")

        tmux("new-session", "-d", "-x", str(columns), "-y", str(rows), os.path.abspath(binary))
        try:
            time.sleep(0.5)
            for key in keys:
                tmux("send-keys", key)
                time.sleep(0.1)
            time.sleep(1)
            return tmux("capture-pane", "-p", "-e", "-N")
        finally:
            tmux("kill-server")


def shapes(screen: str, palette: list[str]) -> Iterator[str]:
    pen = Pen()
    for row, line in enumerate(screen.splitlines()):
        column, top = 0, PADDING + row * CELL_HEIGHT
        for parameters, text in re.findall(r"\x1b\[([\d;]*)m|([^\x1b]+)", line):
            if not text:
                pen = pen.after(parameters)
                continue
            lefts = [PADDING + (column + offset) * CELL_WIDTH for offset in range(len(text))]
            column += len(text)
            color = palette[pen.color]
            if pen.reverse:
                size = f'width="{len(text) * CELL_WIDTH}" height="{CELL_HEIGHT}"'
                yield f'<rect x="{lefts[0]}" y="{top}" {size} fill="{color}"/>'
                color = palette[0]
            looks = {'font-weight="bold"': pen.bold, 'opacity=".6"': pen.dim, 'text-decoration="underline"': pen.underline}
            attributes = " ".join([f'fill="{color}"', *(look for look, applies in looks.items() if applies)])
            for word in re.finditer(r"\S+( \S+)*", text):
                place = f'x="{lefts[word.start()]}" y="{top + 14}" textLength="{len(word[0]) * CELL_WIDTH}"'
                yield f"<text {place} {attributes}>{html.escape(word[0])}</text>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("keys", nargs="*", default=README_KEYS, help="as tmux send-keys names them")
    parser.add_argument("--size", default="118x28")
    parser.add_argument("--light", action="store_true")
    parser.add_argument("--cache", help="a cache to use instead of an empty one")
    options = parser.parse_intermixed_args()
    columns, rows = map(int, options.size.split("x"))
    palette = LIGHT if options.light else DARK
    screen = capture(options.binary, columns, rows, options.keys, options.cache)
    size = f'width="{columns * CELL_WIDTH + 2 * PADDING}" height="{rows * CELL_HEIGHT + 2 * PADDING}"'
    font = 'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14.95"'
    print(f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>')
    print(f'<rect {size} rx="8" fill="{palette[0]}"/>', *shapes(screen, palette), "</svg>", sep="\n")


if __name__ == "__main__":
    main()
