"""A link to a lesson that is not in the folder is plain text."""

import re
from collections.abc import Container
from urllib.parse import unquote

_CODE = r"^(?P<fence>```+)[^`\n]*$.*?^(?P=fence)|(?P<ticks>`+)(?:(?!\n\n).)+?(?P=ticks)"
_TARGET = r"(?:\./)?(?P<{}>[^/:\n()<>\"]+?\.ipynb)(?:#(?:\([^\s()]*\)|[^\s()>\"])*)?"
_WORDS = r"(?P<words>(?:[^\[\]]|\[[^\[\]]*\])*)"
_MARKDOWN = rf"(?<![!\\])\[{_WORDS}\]\(\s*<?{_TARGET.format('name')}>?(?:\s+\"[^\"]*\")?\s*\)"
_HTML = rf"<a\s[^>]*?href=\"{_TARGET.format('html_name')}\"[^>]*>(?P<html_words>.*?)</a>"
#: Code is matched too, so that what looks like a link within it is passed over.
_LINK = re.compile(f"{_CODE}|{_MARKDOWN}|{_HTML}", re.DOTALL | re.MULTILINE)


def with_links_only_to(lessons: Container[str], markdown: str) -> str:
    """`markdown`, in which a link to any other notebook of its folder gives way to the link's words."""

    def replacement(found: re.Match[str]) -> str:
        name = found["name"] or found["html_name"]
        if not name or unquote(name) in lessons:
            return found[0]
        return found["words"] if found["name"] else found["html_words"]

    return _LINK.sub(replacement, markdown)
