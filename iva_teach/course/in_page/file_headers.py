"""What a browser does not tell of a file that it decodes: its sample rate, and whether it is cut short."""

import re
from pathlib import Path
from tempfile import TemporaryDirectory

from ...acoustics import containers

#: How each format begins.
OPENINGS = {
    "wav": rb"(RIFF|RF64|BW64)....WAVE",
    "flac": rb"fLaC",
    "mp3": rb"ID3|\xff[\xe2\xe3\xf2\xf3\xfa\xfb]",
    "ogg": rb"OggS",
    containers.MP4: rb"....ftyp",
    containers.MATROSKA: rb"\x1a\x45\xdf\xa3",
}
#: Every browser decodes at these rates.
LEAST_RATE, MOST_RATE = 8000, 96000


def _format_of(content: bytes) -> str:
    return next((name for name, opening in OPENINGS.items() if re.match(opening, content, re.DOTALL)), "")


def _rate_of_wav(content: bytes) -> int:
    place = 12
    while place < len(content):
        if content.startswith(b"fmt ", place):
            return int.from_bytes(content[place + 12 : place + 16], "little")
        length = int.from_bytes(content[place + 4 : place + 8], "little")
        place += 8 + length + length % 2
    return 0


def own_rate(file: memoryview) -> int:
    """That of a WAV or FLAC file, if every browser can decode at it, and otherwise 0."""
    content = bytes(file)
    match _format_of(content):
        case "wav":
            rate = _rate_of_wav(content)
        case "flac":
            rate = int.from_bytes(content[18:21]) >> 4
        case _:
            rate = 0
    return rate if LEAST_RATE <= rate <= MOST_RATE else 0


def is_cut_short(file: memoryview, stated_seconds: float, decoded_seconds: float) -> bool:
    """`stated_seconds` is the length that the browser reads in the header, or 0."""
    content = bytes(file)
    format_name = _format_of(content)
    if format_name in ("flac", "mp3"):
        return decoded_seconds < stated_seconds - containers.HEADER_SLACK
    with TemporaryDirectory() as folder:
        path = Path(folder, "recording")
        path.write_bytes(content)
        if format_name != "wav":
            return containers.ends_mid_part(path, format_name)
        stated_size = containers.stated_size(path)
    slack = containers.HEADER_SLACK * len(content) / decoded_seconds
    return len(content) + slack < stated_size and not containers.is_placeholder(stated_size)
