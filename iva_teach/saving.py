"""Saving files: the guard that a command passes before its work, and writing all or nothing after it."""

import errno
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from secrets import token_hex


def _temporary_name(folder: Path) -> Path:
    return folder / f".iva-teach-{token_hex(8)}.part"


def _missing_folders(folder: Path) -> list[Path]:
    """`folder` and those above it, as far as they do not exist. The deepest comes first."""
    return list(takewhile(lambda path: not os.path.lexists(path), [folder, *folder.parents]))


def _require_writable(folder: Path) -> None:
    """Try to create a file, since permission bits say nothing of access lists or read-only disks."""
    missing = _missing_folders(folder)
    nearest = missing[-1].parent if missing else folder
    if os.path.isfile(nearest):
        raise NotADirectoryError(f"{nearest} is a file, and a folder is needed there. Name another folder.")
    probe = _temporary_name(nearest)
    try:
        probe.touch(exist_ok=False)
    except OSError as error:
        if error.errno not in (errno.EACCES, errno.EPERM, errno.EROFS):
            raise OSError(f"Nothing can be written in {nearest.absolute()}: {error.strerror}.") from None
        raise PermissionError(f"The folder {nearest.absolute()} is read-only. Name another folder.") from None
    probe.unlink()


def is_among(path: Path, files: Iterable[Path]) -> bool:
    """Whether `path` is one of `files`, under whatever name or link."""
    return path.exists() and any(file.exists() and path.samefile(file) for file in files)


def claim_folder(
    folder: Path, outputs: Iterable[Path] = (), overwrite: bool = False, inputs: Sequence[Path] = ()
) -> None:
    """Find out now, and not after the work, whether `outputs` may be written in `folder`.

    Nothing is created, and none of `inputs` may be replaced even with `overwrite`.
    """
    _require_writable(folder)
    existing = [path for path in outputs if os.path.lexists(path)]
    for path in existing:
        if path.is_dir():
            raise IsADirectoryError(f"{path} is a folder, and a file is needed there. Choose another name.")
        if is_among(path, inputs):
            raise FileExistsError(f"{path} is an input, and would be replaced. Write somewhere else.")
    if existing and not overwrite:
        raise FileExistsError(f"{existing[0]} exists already. Write somewhere else, or add --overwrite.")


def claim_file(path: Path, overwrite: bool, inputs: Sequence[Path] = ()) -> None:
    """`claim_folder`, for a command that writes one file."""
    claim_folder(path.parent, [path], overwrite, inputs)


@contextmanager
def whole_file(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """A temporary name to write to, which becomes `path` only if the block finishes.

    Missing folders are made, and are removed again if it does not.
    """
    if path.exists() and not overwrite:
        raise FileExistsError(f"{path} exists already. Choose another name, or ask to overwrite it.")
    new_folders = _missing_folders(path.parent)
    partial = _temporary_name(path.parent)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield partial
        partial.replace(path)
    except OSError as error:
        if error.strerror is None:  # already in our words
            raise
        raise type(error)(f"{path} could not be written: {error.strerror}") from None
    finally:
        with suppress(OSError):
            partial.unlink(missing_ok=True)
            for folder in new_folders:
                folder.rmdir()  # refuses a folder that holds anything
