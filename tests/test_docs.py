"""The examples in the README and the library's page run as printed."""

import re
from pathlib import Path

import pytest


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_examples_run(page, capsys):
    text = (Path(__file__).parents[1] / page).read_text(encoding="utf-8")
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), {})
    sirs = re.findall(r"[\d.]+", capsys.readouterr().out.splitlines()[0])
    assert len(sirs) == 2 and min(map(float, sirs)) > 35
