"""Reading a PDF back."""

from pypdf import PdfReader


def words(page):
    return " ".join(page.extract_text().split())


def all_words(path):
    return " ".join(map(words, PdfReader(path).pages))


def beyond_the_margin(page):
    """Text that begins to the right of the page's type area."""
    found = []

    def look(piece, outer, inner, *_):
        if piece.strip() and inner[4] * outer[0] + outer[4] > page.mediabox.width - 50:
            found.append(piece)

    page.extract_text(visitor_text=look)
    return found
