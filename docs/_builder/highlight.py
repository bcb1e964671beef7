"""Code as coloured HTML. State, action and reward keep the colours they have in prose."""

import re

from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name

ROLE = re.compile(r'<span class="n">((?:next_)?(state|action|reward))</span>')


def code_html(code: str, language: str = "python") -> str:
    html: str = highlight(code, get_lexer_by_name(language), HtmlFormatter(nowrap=True))
    html = with_roles(html.rstrip("\n"))
    return f'<div class="highlight"><pre><code>{html}</code></pre></div>'


def with_roles(html: str) -> str:
    return ROLE.sub(r'<span class="\2">\1</span>', html)
