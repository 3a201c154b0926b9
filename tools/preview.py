"""Build one chapter with the book's real settings, report its faults, and take screenshots of it."""

import argparse
import io
import os
import re
import shutil
import subprocess
import sys
import tempfile
from hashlib import sha256
from pathlib import Path

import yaml
from page_audit import MOST_SCREENS, layout_faults, main_path, scrolling_formulas, set_folds
from PIL import Image
from playwright.sync_api import Page
from serving import PHONE, chromium, serve, visitor

ROOT = Path(__file__).resolve().parents[1]
HEIGHT = 1400
# For each view: the window's width, and how many screens sit side by side in one picture.
VIEWS = {"desktop": (1280, 2), "phone": (390, 4)}
# Without this, a picture can catch the header over the text, or a side menu as it slides away after a resize.
HOLD_STILL = """html { scroll-behavior: auto !important }
* { transition: none !important }
.bd-header-article { position: static !important }
#pst-back-to-top { display: none !important }"""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("chapter", help="the start of its file name, such as 06 or index")
    parser.add_argument("--views", nargs="*", choices=VIEWS, default=list(VIEWS), help="name none to skip pictures")
    parser.add_argument("--measure", action="store_true", help="only build the page and measure its main path")
    parser.add_argument("--unfold", action="store_true", help="open every fold, hint and answer in the pictures")
    parser.add_argument("--dark", action="store_true", help="use the dark theme")
    parser.add_argument("--bundle", action="store_true", help="add Python, so that the answer boxes can grade")
    arguments = parser.parse_args()
    os.environ["MLSTATS_SKIP_BUNDLE"] = "" if arguments.bundle else "1"
    sources = sorted(ROOT.glob(f"chapters/{arguments.chapter.zfill(2)}*.md"))
    if len(sources) != 1:
        parser.error(f"{len(sources)} chapters match {arguments.chapter!r}")

    folder = Path(tempfile.mkdtemp(prefix=f"preview-{sources[0].stem}-"))
    faults = build(sources[0], folder)
    page_path = f"chapters/{sources[0].stem}.html"
    if (folder / "_build/html" / page_path).exists():
        with serve(folder / "_build/html") as root, chromium() as browser:
            theme = "dark" if arguments.dark else "light"
            page = visitor(browser, root, faults, viewport=PHONE["viewport"], color_scheme=theme).new_page()
            page.goto(page_path)
            faults += report_length(main_path(page))
            page.add_style_tag(content=HOLD_STILL)
            for view, (width, columns) in {} if arguments.measure else VIEWS.items():
                page.set_viewport_size({"width": width, "height": HEIGHT})
                faults += layout_faults(page)
                for text in scrolling_formulas(page):
                    print(f"note, a formula scrolls at {width} px: {text}")
                if view in arguments.views:
                    set_folds(page, unfolded=arguments.unfold)
                    save_sheets(screens(page), columns, folder / view)
    print("\n".join(f"FAULT {fault}" for fault in dict.fromkeys(faults)) or "No faults.")
    return int(bool(faults))


def report_length(sections: list[tuple[str, float]]) -> list[str]:
    for title, length in sections:
        print(f"{length:5.1f}  {title}")
    total = sum(length for _, length in sections)
    if sections:
        print(f"The main path is {total:.1f} screens at 390 x 844.")
    return [f"the main path is over {MOST_SCREENS} screens"] if total > MOST_SCREENS else []


def settings_with_cache(source: Path) -> str:
    """The book's settings, but the cells run again only if they, the package's code or the chapter's bank changed."""
    package = ROOT / "mlstats"
    code = {path for path in package.rglob("*") if path.suffix in (".py", ".js", ".css")} - {*package.glob("site/**/*")}
    inputs = sorted([*code, *package.glob(f"bank/{source.stem}.toml")])
    digest = sha256(b"".join(path.read_bytes() for path in inputs)).hexdigest()[:16]
    settings = yaml.safe_load((ROOT / "_config.yml").read_bytes())
    cache = Path(tempfile.gettempdir(), "preview-cells", f"{source.stem}-{digest}")
    settings["execute"] |= {"execute_notebooks": "cache", "cache": str(cache)}
    return yaml.safe_dump(settings)


def build(source: Path, folder: Path) -> list[str]:
    """Build the page and return the faults. A link out of the chapter is only noted, since it cannot resolve here."""
    shutil.copytree(ROOT / "chapters/_static", folder / "chapters/_static")
    shutil.copy(source, folder / "chapters")
    (folder / "_config.yml").write_text(settings_with_cache(source))
    (folder / "_toc.yml").write_text(f"format: jb-book\nroot: chapters/{source.stem}\n")
    scripts = Path(sys.executable).parent
    settings = {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}", "OMP_NUM_THREADS": "1", "NO_COLOR": "1"}
    command = [str(scripts / "jupyter-book"), "build", str(folder), "--nitpick", "--quiet"]
    run = subprocess.run(command, env=os.environ | settings, capture_output=True, encoding="utf-8")
    log = re.sub(r"\x1b\[[\d;]*m", "", run.stderr).replace(f"{folder}{os.sep}", "")
    if run.returncode:
        cell = re.search(r"CellExecutionError: (.*?)\nThe above exception", log, re.DOTALL)
        return [f"the build failed:\n{(cell[1] if cell else log)[-5000:]}"]
    messages = re.split(r"\n(?=.*(?:WARNING|ERROR|CRITICAL))", log)
    messages = [message.strip() for message in messages if re.search("(WARNING|ERROR|CRITICAL):", message)]
    outside = [message for message in messages if re.search("myst.xref_missing|undefined label|unknown doc", message)]
    if outside:
        print(
            "note, links out of this chapter:", *dict.fromkeys(each.split("'")[-2] for each in outside if "'" in each)
        )
    return [message for message in messages if message not in outside]


def screens(page: Page) -> list[Image.Image]:
    """The article from top to bottom, a screen at a time."""
    article = page.locator(".bd-article-container")
    box = article.evaluate("e => ({x: e.getBoundingClientRect().x, width: e.offsetWidth, height: e.offsetHeight})")
    images = []
    for top in range(0, box["height"], HEIGHT):
        skipped = top - page.evaluate("top => { scrollTo(0, top); return scrollY }", top)
        clip = {"x": box["x"], "y": min(skipped, HEIGHT - 1), "width": box["width"], "height": HEIGHT}
        images.append(Image.open(io.BytesIO(page.screenshot(clip=clip))))
    return images


def save_sheets(images: list[Image.Image], columns: int, stem: Path) -> None:
    step = images[0].width + 10
    for number, start in enumerate(range(0, len(images), columns), start=1):
        group = images[start : start + columns]
        sheet = Image.new("RGB", (step * len(group), HEIGHT), "grey")
        for column, image in enumerate(group):
            sheet.paste(image, (column * step, 0))
        sheet.save(path := f"{stem}-{number:02}.png", compress_level=1)
        print(path)


if __name__ == "__main__":
    sys.exit(main())
