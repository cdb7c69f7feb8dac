"""Whether a file ends where its own structure says that it should.

FFmpeg stops at the end of the file or of its first recording, whichever comes first, and says nothing.
Formats go by FFmpeg's names for them. Bytes that begin no part of a format, such as a tag, end the search.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

#: Seconds by which a header's length may be wrong without remark.
HEADER_SLACK = 0.25
#: Formats whose first bytes give the size of the whole file.
SIZED_FORMATS = ("wav", "w64", "aiff")
MP4, MATROSKA = "mov,mp4,m4a,3gp,3g2,mj2", "matroska,webm"
MATROSKA_SEGMENT = 0x18538067


def stated_size(path: Path) -> int:
    """The bytes, tags included, that a file in one of the `SIZED_FORMATS` says that it has."""
    with path.open("rb") as file:
        start = file.read(28)
    magic = start[:4]
    if magic in (b"RF64", b"BW64"):
        return 8 + int.from_bytes(start[20:28], "little")
    if magic == b"riff":  # Wave64
        return int.from_bytes(start[16:24], "little")
    return 8 + int.from_bytes(start[4:8], "big" if magic in (b"RIFX", b"FORM") else "little")


def is_placeholder(size: int) -> bool:
    """Whether this is what a recorder writes while it does not know the size: about the most that fits."""
    return 0x7F000000 <= size <= 2**32 + 8 or size >= 2**62


def _mp4_boxes(file: BinaryIO, size: int) -> Iterator[tuple[bytes, int]]:
    """The name and the end of each top-level box."""
    end = 0
    while end + 8 <= size:
        file.seek(end)
        length, name = int.from_bytes(file.read(4)), file.read(4)
        if length == 1:  # the length follows, in eight bytes
            length = int.from_bytes(file.read(8))
        if length < 8:  # 0 stands for the rest of the file
            return
        end += length
        yield name, end


def _mp4_is_cut(file: BinaryIO, size: int) -> bool:
    return any(name in (b"mdat", b"moof") and end > size for name, end in _mp4_boxes(file, size))


def _caf_is_cut(file: BinaryIO, size: int) -> bool:
    end = 8
    while end + 12 <= size:
        file.seek(end)
        name, length = file.read(4), int.from_bytes(file.read(8), signed=True)
        if length < 0:  # −1 stands for the rest of the file
            return False
        end += 12 + length
        if name == b"data":
            return end > size
    return False


def _ogg_is_cut(file: BinaryIO, size: int) -> bool:
    """A last page that is whole passes with no end-of-stream flag, which some phones' apps never set."""
    end = 0
    while end < size:
        file.seek(end)
        header = file.read(27)
        if not b"OggS".startswith(header[:4]):
            return False
        n_segments = header[-1]
        end += 27 + n_segments + sum(file.read(n_segments))
    return end > size


def _matroska_number(file: BinaryIO) -> tuple[int, int]:
    """A number whose leading zeros give its width, and the one bit among them that ends those zeros."""
    first = int.from_bytes(file.read(1))
    width = 9 - first.bit_length()
    rest = int.from_bytes(file.read(width - 1))
    return first << 8 * (width - 1) | rest, 1 << 7 * width


def _matroska_is_cut(file: BinaryIO, size: int) -> bool:
    """A live recording gives no length for its segment or its clusters, but it does for each block."""
    while file.tell() < size:
        name, _ = _matroska_number(file)
        if not 0 < name < 2**32:
            return False
        if file.tell() == size:
            return True
        number, marker = _matroska_number(file)
        length = number - marker
        if length < 0:
            return False
        if length == marker - 1:  # all ones: the length is unknown, and the element's parts come next
            continue
        end = file.tell() + length
        if end > size:
            return True
        if name == MATROSKA_SEGMENT:  # which holds the whole recording
            return False
        file.seek(end)
    return False


_IS_CUT = {MP4: _mp4_is_cut, "caf": _caf_is_cut, "ogg": _ogg_is_cut, MATROSKA: _matroska_is_cut}


def ends_mid_part(path: Path, format_name: str) -> bool:
    """Whether the file's last page, block or chunk of sound is shorter than it says that it is."""
    if format_name not in _IS_CUT:
        return False
    with path.open("rb") as file:
        return _IS_CUT[format_name](file, path.stat().st_size)


def is_several_mp4s(path: Path) -> bool:
    """Whether the box that opens an MP4, M4A or MOV file comes again."""
    with path.open("rb") as file:
        names = [name for name, _ in _mp4_boxes(file, path.stat().st_size)]
    return names.count(b"ftyp") > 1
