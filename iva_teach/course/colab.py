"""What a lesson needs on Colab, and how to take that, and Colab's own additions, out of a copy again."""

import re
from collections.abc import Sequence
from copy import deepcopy

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell

#: The first code cell. It replaces no package, so the session needs no restart.
INSTALLER = r"""#@title Install the course, from your lecturer's address or wheel file
def install_course() -> None:
    import importlib.util
    import re
    import subprocess
    import sys
    from pathlib import Path
    from tempfile import TemporaryDirectory

    if "google.colab" not in sys.modules or importlib.util.find_spec("iva_teach"):
        return

    def pip(*arguments: str) -> str:
        done = subprocess.run([sys.executable, "-m", "pip", *arguments], capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"The course was not installed. Show your lecturer this:\n{done.stderr}")
        return done.stdout

    def upload_wheel(folder: str) -> str:
        for name, content in sys.modules["google.colab"].files.upload().items():
            # pip refuses a name such as "... (1).whl", which a second upload or download gets.
            if found := re.match(r"(iva_teach-.+?-py3-none-any).*\.whl$", Path(name).name):
                wheel = Path(folder, f"{found[1]}.whl")
                wheel.write_bytes(content)
                return str(wheel)
        raise RuntimeError("Run this cell again, and upload the file called iva_teach-....whl.")

    address = input("The course's address (git+https://...), or Enter to upload its wheel: ").strip()
    if address and not re.fullmatch(r"(git\+)?(https?|ssh|file)://\S+", address):
        # A bare name would fetch whatever a stranger has published under it.
        raise RuntimeError(f"{address!r} is not an address. Run this cell again.")
    with TemporaryDirectory() as folder:
        course = address or upload_wheel(folder)
        print("Installing...")
        present = Path(folder, "present.txt")  # as constraints, these versions cannot be replaced
        present.write_text(pip("list", "--format=freeze"), encoding="utf-8")
        pip("install", "--constraint", str(present), course)
    importlib.invalidate_caches()
    print("Installed. Carry on with the lesson.")


install_course()"""

_INSTALLER = re.compile(r"\Adef install_course\(.*?^install_course\(\)\s*", re.DOTALL | re.MULTILINE)
_TITLE_LINE = re.compile(r"\A# ?@title\b.*\n?")
#: The cell that Colab puts on top of a notebook that it saves to GitHub.
_BADGE = re.compile(r'<a href="https://colab\.research\.google\.com/[^>]*><img [^>]*colab-badge[^>]*></a>')


def _title_of(source: str) -> str:
    """What a collapsed cell shows: its derivation's title, or the first sentence of its opening comment."""
    if derivation := re.search(r"""^@unfold\(\s*r?(["'])(.+?)\1""", source, re.MULTILINE):
        return f"Derivation: {derivation[2]}"
    if comment := re.match(r"(#.*\n)+", source):
        words = " ".join(line.lstrip("# ") for line in comment[0].splitlines())
        return words.partition(". ")[0].removesuffix(".")
    return "Run this cell"


def without_title(code: str) -> str:
    return _TITLE_LINE.sub("", code)


def _collapse(cell: NotebookNode) -> None:
    """Colab ignores `source_hidden`. It hides the code of a form, and shows the form's title."""
    cell.metadata["cellView"] = "form"
    if not _TITLE_LINE.match(cell.source) and not cell.source.startswith("%%"):  # a magic must come first
        cell.source = f"#@title {_title_of(cell.source)}\n{cell.source}"


def for_colab(notebook: NotebookNode) -> NotebookNode:
    """`notebook` with the installer before its first code, and its collapsed cells as Colab's forms."""
    notebook = deepcopy(notebook)
    places = [place for place, cell in enumerate(notebook.cells) if cell.cell_type == "code"]
    if places and "\ndef install_course(" not in notebook.cells[places[0]].source:  # a handout may have it
        collapsed = {"jupyter": {"source_hidden": True}}
        notebook.cells.insert(places[0], new_code_cell(INSTALLER, id="install", metadata=collapsed))
    for cell in notebook.cells:
        if cell.cell_type == "code" and cell.metadata.get("jupyter", {}).get("source_hidden"):
            _collapse(cell)
    return notebook


def without_colab(cells: Sequence[NotebookNode]) -> list[NotebookNode]:
    """`cells` less the installer, the forms' titles and Colab's badge, none of which is a student's work."""
    kept = []
    for cell in map(deepcopy, cells):
        if cell.cell_type == "code":
            cell.source, was_installer = _INSTALLER.subn("", _TITLE_LINE.sub("", cell.source))
            if was_installer and not cell.source:
                continue
        elif _BADGE.fullmatch(cell.source.strip()):
            continue
        kept.append(cell)
    return kept
