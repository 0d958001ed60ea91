"""Draws the playground's sample picture with text: node scripts/python.mjs torch scripts/models/draw_page.py"""

from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

ROOT = Path(__file__).parents[2]
# Twice the picture's, for smooth edges.
SIZE = (1920, 1440)
SHEET = (1200, 850)
# Clockwise from the top left, as shares of the picture. The playground's Live tab starts with the same.
CORNERS = [(0.17, 0.2), (0.8, 0.11), (0.9, 0.76), (0.2, 0.88)]
LINES = ["Why does my model", "give this answer?", "Look at every layer,", "then at one cell."]


def draw_sheet() -> Image.Image:
    sheet = Image.new("RGBA", SHEET, (247, 244, 235, 255))
    pen = ImageDraw.Draw(sheet)
    pen.text((100, 70), "Field notes", (62, 60, 180), ImageFont.load_default(135), stroke_width=2)
    pen.line([(100, 255), (1100, 255)], (170, 175, 195), 6)
    for row, line in enumerate(LINES):
        pen.text((100, 300 + 122 * row), line, (30, 33, 48), ImageFont.load_default(84), stroke_width=1)
    return sheet


def perspective() -> np.ndarray:
    """Pillow's eight coefficients, which take the picture's pixels to the sheet's."""
    targets = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * SHEET
    rows = []
    for (x, y), (u, v) in zip(np.array(CORNERS) * SIZE, targets, strict=True):
        rows += [[x, y, 1, 0, 0, 0, -u * x, -u * y], [0, 0, 0, x, y, 1, -v * x, -v * y]]
    return np.linalg.solve(rows, targets.ravel())


def draw_desk() -> Image.Image:
    grain = np.random.default_rng(0).normal(128, 14, (90, 4)).astype(np.uint8)
    shade = np.asarray(Image.fromarray(grain).resize(SIZE, Image.BICUBIC)) / 128 * np.linspace(1.1, 0.8, SIZE[0])
    return Image.fromarray((shade[..., None] * (104, 72, 50)).astype(np.uint8))


picture = draw_desk()
sheet = draw_sheet().transform(SIZE, Image.PERSPECTIVE, perspective(), Image.BICUBIC)
picture.paste((25, 16, 10), (12, 20), sheet.getchannel("A").filter(ImageFilter.GaussianBlur(20)))
picture.paste(sheet, (0, 0), sheet)
picture.reduce(2).save(ROOT / "web/public/samples/page.jpg", quality=85)
