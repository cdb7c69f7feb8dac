"""What was handed in, as a tree of folders and files. A zip counts as a folder, and is never unpacked."""

import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO, FileIO
from pathlib import Path, PurePosixPath
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile, ZipInfo

from nbformat import NotebookNode

from ..lessons import parse_notebook
from .names import RECEIPT, RECORD

HIDDEN = re.compile(rf"(^|/)(?!{re.escape(RECORD)}$)(\.|__MACOSX|__pycache__)")
MOST_BYTES = 300_000_000  # of one notebook, or of one zip inside another
MOST_NESTED_ZIPS = 3
#: What a damaged, encrypted or oddly compressed zip raises.
ZIP_FAULTS = (BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError)
ZIP_FROM_UNIX, ZIP_UTF8_FLAG = 3, 0x800


@dataclass(eq=False)
class File:
    """A notebook's `cells`, the `receipt` that a program left, or else the `fault` that keeps it unmarked."""

    path: PurePosixPath
    cells: list[NotebookNode] | None = None
    fault: str = ""
    receipt: bytes | None = None

    @property
    def meant_as_notebook(self) -> bool:
        return self.cells is not None or ".ipynb" in self.path.name.lower()

    def all_files(self) -> list["File"]:
        return [self]


@dataclass(eq=False)
class Folder:
    path: PurePosixPath
    files: list[File] = field(default_factory=list)
    folders: dict[str, "Folder"] = field(default_factory=dict)

    def at(self, path: PurePosixPath) -> "Folder":
        """The folder at `path` below this one, which is made if it is not there yet."""
        folder = self
        for name in path.parts:
            folder = folder.folders.setdefault(name, Folder(folder.path / name))
        return folder

    def entries(self) -> list["File | Folder"]:
        return [*self.folders.values(), *self.files]

    def all_files(self) -> list[File]:
        return [file for entry in self.entries() for file in entry.all_files()]

    def notebooks(self) -> list[File]:
        return [file for file in self.all_files() if file.meant_as_notebook]


Entry = File | Folder


def _content(opener: partial, name: str) -> bytes:
    with opener() as stream:
        content = stream.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise ValueError(f"{name} is over {MOST_BYTES // 10**6} MB, and was not read.")
    return content


def _add(root: Folder, path: PurePosixPath, opener: partial, depth: int) -> None:
    """Add the file at `path` or, if it is a zip, all that it holds."""
    file = File(path, fault=f"{path.name} is not a notebook, and was not marked")
    try:
        if path.suffix.lower() == ".zip":
            if depth == MOST_NESTED_ZIPS:
                raise ValueError(f"{path.name} lies inside too many zips. Unpack it first.")
            with BytesIO(_content(opener, path.name)) if depth else opener() as stream:
                return _add_members(root, path.with_suffix(""), ZipFile(stream), depth + 1)
        if RECEIPT.fullmatch(path.name):
            file.receipt = _content(opener, path.name)
        elif file.meant_as_notebook or path.suffix.lower() == ".json":  # as some browsers save a notebook
            file = File(path, parse_notebook(_content(opener, path.name), path.name, is_handed_in=True).cells)
    except ValueError as error:
        file.fault = str(error)
    except ZIP_FAULTS:
        file.fault = f"{path.name} is damaged or has a password"
    root.at(path.parent).files.append(file)


def _path_of(member: ZipInfo) -> PurePosixPath:
    """A zip from macOS or Linux has its names in UTF-8, even where it lacks the flag that says so."""
    name = member.filename
    if member.create_system == ZIP_FROM_UNIX and not member.flag_bits & ZIP_UTF8_FLAG:
        name = member.orig_filename.encode("cp437").decode("utf-8", "backslashreplace")
    return PurePosixPath(name.replace("\\", "/").lstrip("/"))


def _add_members(root: Folder, place: PurePosixPath, archive: ZipFile, depth: int) -> None:
    for member in sorted(archive.infolist(), key=_path_of):
        path = place / normalize("NFC", str(_path_of(member)))
        if member.is_dir() and not HIDDEN.search(str(path)):
            root.at(path)
        elif not HIDDEN.search(str(path)):
            _add(root, path, partial(archive.open, member), depth)


def _is_unpacked(archive: Path) -> bool:
    """Whether every notebook of a zip lies unchanged beside it, as unzipping leaves them."""
    with suppress(*ZIP_FAULTS), ZipFile(archive) as opened:
        sums = {str(_path_of(member)): member.CRC for member in opened.infolist()}
        names = [name for name in sums if name.endswith(".ipynb") and not HIDDEN.search(name)]
        for folder in (archive.parent, archive.with_suffix("")):
            found = (zlib.crc32(path.read_bytes()) for name in names if (path := folder / name).is_file())
            if names and list(found) == [sums[name] for name in names]:
                return True
    return False


def _add_entries(root: Folder, place: PurePosixPath, folder: Path) -> None:
    root.at(place)
    for entry in sorted(entry for entry in folder.iterdir() if not HIDDEN.match(entry.name)):
        path = place / normalize("NFC", entry.name)
        if entry.is_dir():
            _add_entries(root, path, entry)
        elif entry.is_file() and not (entry.suffix.lower() == ".zip" and _is_unpacked(entry)):
            _add(root, path, partial(FileIO, entry), depth=0)


def _drop_what_init_wrote(folder: Folder) -> None:
    """That is `data/`, and the copies such as `earlier/04_lesson.xyz.ipynb` that an update keeps."""
    for name, inner in list(folder.folders.items()):
        if name == "earlier" and any(file.meant_as_notebook for file in folder.files):
            inner.files = [file for file in inner.files if not file.path.match("*.*.ipynb")]
        if name in ("data", "earlier") and not inner.notebooks():
            del folder.folders[name]
        _drop_what_init_wrote(inner)


def read_handed_in(path: Path) -> Folder:
    """The tree of a folder or a zip, with every notebook read."""
    root = Folder(PurePosixPath())
    if path.is_dir():
        _add_entries(root, root.path, path)
    elif not path.exists():
        raise ValueError(f"There is no folder or zip {path}.")
    elif path.suffix.lower() == ".zip":
        try:
            with ZipFile(path) as archive:
                _add_members(root, root.path, archive, depth=1)
        except ZIP_FAULTS:
            raise ValueError(f"{path} is damaged, or is not a zip. Download it again.") from None
    else:
        _add(root, PurePosixPath(path.name), partial(FileIO, path), depth=0)
    _drop_what_init_wrote(root)
    if not root.notebooks():
        faults = [file.fault for file in root.all_files()[:1]]
        raise ValueError(" ".join([f"There is no notebook in {path} or its subfolders.", *faults]))
    return root
