"""Pictures and sounds: putting a cell's files into its HTML, and taking them out again for the site."""

import mimetypes
import os
import re
from base64 import b64decode, b64encode
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes, urlsplit

from bs4 import Tag
from PIL import Image

from ..stripping import is_hidden_path, public_data

DATA_URL = re.compile(r"data:(?:image|audio)/(png|jpeg|gif|webp|wav|x-wav|mpeg);base64,([\w+/=]+)")
ENDINGS = {"mpeg": "mp3", "x-wav": "wav"}
SVG = "image/svg+xml"
SVG_WIDTH = re.compile(rb"<svg\b[^>]*?\swidth=[\"']([\d.]+)(px|pt|in|cm|mm|)[\"']")
PIXELS_IN = {b"": 1, b"px": 1, b"pt": 96 / 72, b"in": 96, b"cm": 96 / 2.54, b"mm": 96 / 25.4}
COLUMN = 900  # pixels: the width of a notebook's text


def data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"


def decode(url: str) -> tuple[str, bytes]:
    """The MIME type and the content of a data URL."""
    header, _, content = url.removeprefix("data:").partition(",")
    return header.partition(";")[0], b64decode(content) if "base64" in header else unquote_to_bytes(content)


def open_picture(content: bytes) -> Image.Image:
    try:
        return Image.open(BytesIO(content))
    except OSError:
        raise ValueError("A picture cannot be read. Save it as PNG, JPEG, GIF, WebP or SVG.") from None


def _own_size(picture: Tag) -> tuple[float, float | None]:
    if not str(picture.get("src")).startswith("data:"):
        return COLUMN, None
    kind, content = decode(str(picture["src"]))
    if kind != SVG:
        return open_picture(content).size
    found = SVG_WIDTH.search(content)
    return float(found[1]) * PIXELS_IN[found[2]] if found else COLUMN, None


def style_of(tag: Tag) -> dict[str, str]:
    declarations = (each.partition(":") for each in str(tag.get("style", "")).lower().split(";"))
    return {name.strip(): value.strip() for name, _, value in declarations}


def _asked_size(picture: Tag, side: str) -> float | None:
    found = re.fullmatch(r"(\d+\.?\d*)(px|%)?", style_of(picture).get(side) or str(picture.get(side, "")))
    if not found:
        return None
    return float(found[1]) * COLUMN / 100 if found[2] == "%" else float(found[1])


def shown_width(picture: Tag) -> float:
    """In pixels, as a browser would show it."""
    width, height = _own_size(picture)
    asked_height = _asked_size(picture, "height")
    return _asked_size(picture, "width") or (
        width * asked_height / height if asked_height and height else width
    )


def local_file(address: str, folder: Path) -> Path | None:
    """The file that an address in a notebook names, unless it is on the web or in the same page."""
    parts = urlsplit(address)
    if parts.scheme not in ("", "file") or parts.netloc or not parts.path:
        return None
    return Path(os.path.normpath(folder / unquote(parts.path)))


def _file_url(path: Path, address: str, folder: Path) -> str:
    routes = (os.path.relpath(path, folder), os.path.relpath(path.resolve(), folder.resolve()))
    if any(is_hidden_path(Path(part)) for route in routes for part in Path(route).parts if part != ".."):
        raise ValueError(f"{address} is hidden, and so private. To show it, move it to data/.")
    if not path.is_file():
        raise ValueError(f"There is no file {address}, as seen from {folder}.")
    kind = {".webp": "image/webp"}.get(path.suffix) or mimetypes.guess_type(path)[0] or "text/plain"
    if not kind.startswith(("image/", "audio/", "video/")) and not any(
        map(path.samefile, public_data(folder))
    ):
        raise ValueError(f"{address} is no picture, sound or film. To show it, move it to data/.")
    return data_url(kind, path.read_bytes())


def _attachment_url(name: str, attachments: dict) -> str:
    for kind, content in (attachments.get(unquote(name)) or attachments.get(name) or {}).items():
        is_text = content.lstrip().startswith("<")  # as SVG may be
        return data_url(kind, content.encode() if is_text else b64decode(content))
    raise ValueError(f"The picture {unquote(name)} is not attached to this cell. Paste it in again.")


def embed_files(root: Tag, attachments: dict, folder: Path) -> None:
    """Turn each pasted picture, and each file that is shown by its path from `folder`, into a data URL."""
    for tag in root.select("[src]"):
        address = str(tag["src"]).strip()
        if address.startswith("attachment:"):
            tag["src"] = _attachment_url(address.removeprefix("attachment:"), attachments)
        elif not address.startswith("data:") and (path := local_file(address, folder)):
            tag["src"] = _file_url(path, unquote(address), folder)


def with_media_in_files(html: str, folder: Path, address: str) -> str:
    """`html` with its data URLs saved in `folder`, which the page reaches at `address`, to load on demand."""

    def save(found: re.Match[str]) -> str:
        kind, content = found[1], b64decode(found[2])
        if kind == "png":
            kind, content = "webp", _as_webp(content)
        name = f"{sha256(content).hexdigest()[:16]}.{ENDINGS.get(kind, kind)}"
        (folder / name).write_bytes(content)
        return f"{address}/{name}"

    return DATA_URL.sub(save, html).replace("<audio ", '<audio preload="none" ')


def _as_webp(png: bytes) -> bytes:
    stream = BytesIO()
    open_picture(png).save(stream, "webp", quality=85)
    return stream.getvalue()
