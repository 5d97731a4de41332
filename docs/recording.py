"""Runs azx in tmux, presses keys, and prints what happens as an animated SVG.

python3 docs/recording.py target/release/azx > docs/recording.svg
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
from itertools import accumulate
from pathlib import Path

CELL_WIDTH, CELL_HEIGHT, PADDING = 9, 18, 12
# Background, foreground, then red, green, yellow, blue, magenta and cyan.
DARK = ["#1b1e24", "#d8dee9", "#f47067", "#8ddb8c", "#e3b341", "#6cb6ff", "#dcbdfb", "#56d4dd"]
LIGHT = ["#ffffff", "#1f2328", "#cf222e", "#116329", "#9a6700", "#0969da", "#8250df", "#1b7c83"]
PROJECT = {
    "Pulumi.yaml": "name: shop\nruntime: python\n",
    "requirements.txt": "pulumi-azure-native==2.92.3\n",
    "__main__.py": """from pulumi_azure_native import network, resources, web

group = resources.ResourceGroup("shop")
zone = network.Zone("shop", resource_group_name=group.name, zone_name="shop.example")
site = web.WebApp("shop", resource_group_name=group.name, vnet_route_all_enabled=True)
""",
}


@dataclass(frozen=True)
class Step:
    """Keys as `tmux send-keys` names them, and how long the screen after them is shown."""

    caption: str
    keys: list[str]
    seconds: float


def typing(caption: str, text: str) -> list[Step]:
    return [Step(caption, list(text[start : start + 3]), 0.2) for start in range(0, len(text), 3)]


STEPS = [
    Step("azx opens at your project's release, with its resources", [], 2),
    *typing("Type what you mean", "aks oidc"),
    Step("Type what you mean", [], 1.5),
    Step("Enter: the property, in its tree", ["Enter"], 2.5),
    Step("2: since which release and API version", ["2"], 3),
    Step("4: code that would deploy, in your language", ["4"], 3),
    Step("! checks the project, and o picks an upgrade", ["!", "o"], 1.5),
    Step("Each finding has its line, and its part of the diff", ["Enter"], 3.5),
    Step("a makes the safe fixes. What is left is for you", ["a"], 4),
]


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


def record(binary: str, columns: int, rows: int, steps: list[Step]) -> Iterator[str]:
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in PROJECT.items():
            Path(scratch, name).write_text(text, encoding="utf-8")
        environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8", "HOME": scratch, "AZX_CACHE_DIR": scratch}
        for git in ["init -q", "add .", "-c user.name=azx -c user.email= commit -qm shop"]:
            subprocess.run(["git", *git.split()], env=environment, cwd=scratch, check=True)

        def tmux(*arguments: str) -> str:
            command = ["tmux", "-u", "-f", os.devnull, "-S", f"{scratch}/socket", *arguments]
            return subprocess.check_output(command, env=environment, cwd=scratch, encoding="utf-8")

        tmux("new-session", "-d", "-x", str(columns), "-y", str(rows), os.path.abspath(binary))
        try:
            for step in steps:
                for key in step.keys:
                    tmux("send-keys", key)
                    time.sleep(0.1)
                time.sleep(1)
                yield tmux("capture-pane", "-p", "-e", "-N")
        finally:
            tmux("kill-server")


def drawn_rows(screen: str, palette: list[str]) -> Iterator[str]:
    """Each row as SVG, at the top of the picture. A pen goes on from one row to the next."""
    pen = Pen()
    for line in screen.splitlines():
        column, shapes = 0, []
        for parameters, text in re.findall(r"\x1b\[([\d;]*)m|([^\x1b]+)", line):
            if not text:
                pen = pen.after(parameters)
                continue
            left = PADDING + column * CELL_WIDTH
            column += len(text)
            color = palette[pen.color]
            if pen.reverse:
                shapes.append(f'<rect x="{left}" width="{len(text) * CELL_WIDTH}" height="{CELL_HEIGHT}" fill="{color}"/>')
                color = palette[0]
            looks = {'font-weight="bold"': pen.bold, 'opacity=".6"': pen.dim, 'text-decoration="underline"': pen.underline}
            attributes = " ".join([f'fill="{color}"', *(look for look, applies in looks.items() if applies)])
            for word in re.finditer(r"\S+( \S+)*", text):
                place = f'x="{left + word.start() * CELL_WIDTH}" y="14" textLength="{len(word[0]) * CELL_WIDTH}"'
                shapes.append(f"<text {place} {attributes}>{html.escape(word[0])}</text>")
        yield "".join(shapes)


def animation(screens: list[str], steps: list[Step], columns: int, rows: int, palette: list[str]) -> Iterator[str]:
    """The screens stand side by side, and slide past the picture. Each distinct row is written once."""
    width, height = columns * CELL_WIDTH + 2 * PADDING, (rows + 2) * CELL_HEIGHT + 2 * PADDING
    total = sum(step.seconds for step in steps)
    starts = accumulate((step.seconds for step in steps[:-1]), initial=0.0)
    stops = [f"{start / total:.2%}{{transform:translateX({-frame * width}px)}}" for frame, start in enumerate(starts)]
    font = 'font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="14.95"'
    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" width="{width}" {font}>'
    yield f"<style>@keyframes play{{{''.join(stops)}}}"
    yield f"@media (prefers-reduced-motion:no-preference){{#film{{animation:play {total:.1f}s step-end infinite}}}}</style>"
    yield f'<rect width="{width}" height="{height}" rx="8" fill="{palette[0]}"/><g id="film">'
    known: dict[str, int] = {}
    for frame, (screen, step) in enumerate(zip(screens, steps)):
        captioned = f"{screen}\n\x1b[0;1;33m{step.caption.center(columns)}"
        for row, shapes in enumerate(drawn_rows(captioned, palette)):
            if shapes:
                number = known.setdefault(shapes, len(known))
                yield f'<use href="#r{number}" x="{frame * width}" y="{PADDING + row * CELL_HEIGHT}"/>'
    yield "</g><defs>"
    yield from (f'<g id="r{number}">{shapes}</g>' for shapes, number in known.items())
    yield "</defs></svg>"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("keys", nargs="*", help="for a still picture of the screen after these keys")
    parser.add_argument("--size", default="118x26")
    parser.add_argument("--light", action="store_true")
    options = parser.parse_intermixed_args()
    columns, rows = map(int, options.size.split("x"))
    steps = [Step("", options.keys, 1)] if options.keys else STEPS
    screens = list(record(options.binary, columns, rows, steps))
    print(*animation(screens, steps, columns, rows, LIGHT if options.light else DARK), sep="\n")


if __name__ == "__main__":
    main()
