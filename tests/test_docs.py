"""The examples in the README and the library's page run as printed, and the docs' links lead somewhere."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_examples_run(page, capsys):
    text = (ROOT / page).read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
    sirs = re.findall(r"[\d.]+", capsys.readouterr().out.splitlines()[0])
    assert len(sirs) == 2 and min(map(float, sirs)) > 35


def test_links_in_the_docs_lead_to_files():
    """The site shows a link to a file that it lacks as plain text, which would hide a misspelt one."""
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\(([\w./-]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
