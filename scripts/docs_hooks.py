"""For MkDocs. A link to a source file works in the repository, and is plain text on the site."""

import posixpath
import re
from typing import Any


def on_page_markdown(markdown: str, page: Any, **_: Any) -> str:
    def kept(link: re.Match[str]) -> str:
        target = posixpath.normpath(posixpath.join(page.file.src_uri, "..", link["path"]))
        is_source = target.startswith("../") or target.endswith(".py")
        return link["text"] if is_source else link[0]

    return re.sub(r"(?<!!)\[(?P<text>[^\[\]]+)\]\((?P<path>[^):]+)\)", kept, markdown)
