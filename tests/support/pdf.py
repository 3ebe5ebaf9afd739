"""Reads a PDF with Poppler's programs."""

import subprocess


def read_pdf(*command):
    return subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout


def pages_of(file):
    """Each page's lines."""
    pages = read_pdf("pdftotext", file, "-").split("\f")[:-1]
    return [list(filter(None, page.splitlines())) for page in pages]


def text_of(file):
    return [line for page in pages_of(file) for line in page]
