"""Diagrams of each common kind, and transparent pictures with the ground that each needs."""

import io

from PIL import Image, ImageDraw, ImageFilter

# Each has the label "Kiln".
DIAGRAMS = {
    "flowchart": "flowchart LR\n  A([Clay]) -->|dry| B[Kiln] --> C{Cracked?} --> D[Glaze it twice]"
    " --> E[(Shelf)]\n  style E fill:#f9f",
    "sequence": "sequenceDiagram\n  Potter->>+Kiln: Fire\n  Kiln-->>-Potter: Done",
    "state": "stateDiagram-v2\n  [*] --> Kiln\n  Kiln --> [*]: cool",
    "class": "classDiagram\n  Oven <|-- Kiln\n  class Kiln {\n    <<electric>>\n    +fire()\n  }",
    "er": "erDiagram\n  Kiln ||--o{ Pot : holds",
    "gantt": "gantt\n  dateFormat YYYY-MM-DD\n  section Make\n  Kiln :2024-01-01, 30d",
    "pie": 'pie\n  "Kiln" : 3\n  "Wheel" : 2',
}


def fence(source):
    return f"```mermaid\n{source}\n```"


def _on_nothing(paint, size=(1200, 800)):
    image = Image.new("RGBA", size)
    paint(ImageDraw.Draw(image))
    return image


def chart(colour):
    def paint(draw):
        draw.line([(100, 40), (100, 700), (1150, 700)], colour, 2)
        for n in range(4):
            draw.rectangle((160 + 240 * n, 500 - 120 * n, 340 + 240 * n, 690), "#1f77b4")
            draw.text((200 + 240 * n, 720), f"Week {n}", colour, font_size=28)

    return _on_nothing(paint)


def boxes():
    """Only the arrow between them is on nothing."""

    def paint(draw):
        draw.line([(400, 400), (800, 400)], "black", 3)
        for left in (100, 800):
            draw.rectangle((left, 300, left + 300, 500), "white", "black", 3)
            draw.text((left + 90, 370), "Step", "black", font_size=50)

    return _on_nothing(paint)


def disc(colour, word=""):
    def paint(draw):
        draw.ellipse((20, 20, 380, 380), colour)
        draw.text((200, 200), word, "white", anchor="mm", font_size=150, stroke_width=3)

    return _on_nothing(paint, (400, 400))


def round_photo():
    photo = Image.effect_noise((40, 40), 60).resize((400, 400)).point(lambda v: v // 2)
    photo.putalpha(disc("black").getchannel("A"))
    return photo.convert("RGBA")


def window_with_shadow():
    image = _on_nothing(lambda draw: draw.rectangle((100, 120, 1100, 720), "#0008"))
    image = image.filter(ImageFilter.GaussianBlur(25))
    draw = ImageDraw.Draw(image)
    draw.rectangle((100, 100, 1100, 700), "#eee")
    draw.rectangle((100, 100, 1100, 160), "#48c")
    return image


def saved(image, kind="PNG"):
    image.save(data := io.BytesIO(), kind)
    return data.getvalue()


def svg(inside):
    return f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 300 100">{inside}</svg>'.encode()


def pictures():
    """By name: the file, and the shade of the lines that would be lost."""
    zigzag = '<path d="M10 90 80 10 150 90 290 10" fill="none" stroke="{}"/>'.format
    adapts = "<style>@media (prefers-color-scheme: dark) { path { stroke: #fff } }</style>"
    return {
        "chart.png": (saved(chart("black")), "dark"),
        "chart.webp": (saved(chart("#333"), "WEBP"), "dark"),
        "chart.gif": (saved(chart("navy"), "GIF"), "dark"),
        "pale.png": (saved(chart("white")), "light"),
        "boxes.png": (saved(boxes()), "dark"),
        "black-logo.png": (saved(disc("#181717")), "dark"),
        "white-logo.png": (saved(disc("white")), "light"),
        "red-logo.png": (saved(disc("#f04030")), None),
        "badge.png": (saved(disc("#111", "Ab")), None),
        "portrait.png": (saved(round_photo()), None),
        "window.png": (saved(window_with_shadow()), None),
        "opaque.png": (saved(Image.new("RGBA", (300, 60), "#111")), None),
        "nothing.png": (saved(Image.new("RGBA", (300, 1))), None),
        "dark.svg": (svg(zigzag("currentColor")), "dark"),
        "light.svg": (svg(zigzag("#eee")), "light"),
        "grounded.svg": (
            svg('<rect width="300" height="100" fill="#fff"/>' + zigzag("#000")),
            None,
        ),
        "both.svg": (svg(zigzag("#000") + '<path d="M0 96H300" stroke="#fff"/>'), "both"),
        "adapts.svg": (svg(adapts + zigzag("#000")), None),
    }
