"""The fences that hold code: `python`, `pycon`, `source`, and those that are only shown."""

import doctest
import inspect
import re
from html import escape
from pkgutil import resolve_name
from textwrap import dedent, indent

from pygments.lexers import get_all_lexers

from _builder.highlight import code_html
from _builder.outputs import is_drawing, output_html
from _builder.page import RENDERERS, Page
from _runtime.fences import Fence, Prose

OPTIONS = ("folded", "hidden", "export", "one-run", "varies")


def check_options(fence: Fence, page: Page, known: tuple[str, ...]) -> None:
    for option in fence.options:
        if option not in known:
            takes = ", ".join(known) or "none"
            page.fail(
                fence.line, f"unknown option {option}; a {fence.language} block takes {takes}"
            )
    if "one-run" in fence.options and "hidden" not in fence.options:
        page.fail(fence.line, "one-run is for a hidden block of claims")


def python(fence: Fence, page: Page) -> str:
    check_options(fence, page, OPTIONS)
    hidden = "hidden" in fence.options
    block = {"code": fence.body, "line": fence.line + 1, "hidden": hidden}

    def run() -> tuple[str, bool]:
        outputs = page.run(fence.body, fence.line + 1)
        shown = [] if hidden else outputs
        return "".join(map(output_html, shown)), any(map(is_drawing, shown))

    html, draws = page.block(block, run)
    if hidden:
        if fence.caption:
            page.fail(
                fence.caption.line, "a caption goes right after its figure, not a hidden block"
            )
        return ""
    if draws and not fence.caption:
        page.fail(fence.line, "this block draws, so a `Figure: its finding.` paragraph must follow")
    code = code_html(fence.body)
    if "folded" in fence.options:
        code = folded(code)
    opening, note = editable(fence, page)
    return f"{opening}{code}{note}{outputs_html(html, fence.caption, page)}</div>"


def folded(code: str) -> str:
    summary = "<summary>Show the code</summary>"
    return f'<details class="block-code" data-search-exclude>{summary}{code}</details>'


def outputs_html(html: str, caption: Prose | None, page: Page) -> str:
    return page.figure(f'<div class="block-output">{html}</div>', caption)


def editable(fence: Fence, page: Page) -> tuple[str, str]:
    """The latest block's opening tag, and the reason if it cannot be run in the browser."""
    line, library = page.blocks[-1].get("lacks", (None, None))
    if line == fence.line:
        reason = f"This block imports {library}, so it runs on your computer, not in the browser."
        return '<div class="block">', f'<p class="block-note">{reason}</p>'
    if library:
        page.fail(
            fence.line,
            f"this block could not run in the browser: it needs the one at line {line}, which "
            f"imports {library}. Make what it uses elsewhere, join the two, or import {library} "
            "here too",
        )
    return f'<div class="block" data-block="{len(page.blocks) - 1}">', ""


def check_doctest(fence: Fence, page: Page) -> None:
    """markdown-exec runs each example, and doctest judges what it gives."""
    test = doctest.DocTestParser().get_doctest(fence.body, {}, page.path, page.path, fence.line)
    if not test.examples:
        page.fail(fence.line, "a pycon block needs a line that starts with >>>")
    code = "".join(example.source for example in test.examples).rstrip()
    test.globs["run"] = lambda code, line: "".join(page.run(code, line, echo=True))
    for example in test.examples:
        line = fence.line + 1 + example.lineno
        if example.options.get(doctest.SKIP):
            page.fail(line, "an example may not be skipped")
        example.source = f"print(run({example.source!r}, {line}), end='')\n"

    def run() -> None:
        try:
            doctest.DebugRunner(verbose=False).run(test)
        except doctest.UnexpectedException as raised:
            kind, error, _ = raised.exc_info
            page.fail(fence.line + 1 + raised.example.lineno, f"{kind.__name__}: {error}")
        except doctest.DocTestFailure as wrong:
            at, texts = wrong.example.lineno, (wrong.example.want, wrong.got)
            want, got = (indent(text.rstrip() or "nothing", "    ") for text in texts)
            asked = fence.body.split("\n")[at]
            page.fail(fence.line + 1 + at, f"{asked}\n  should give\n{want}\n  but gives\n{got}")

    page.block({"code": code, "line": fence.line + 1, "echo": True}, run, key=fence.body)


def pycon(fence: Fence, page: Page) -> str:
    check_options(fence, page, ())
    check_doctest(fence, page)
    opening, note = editable(fence, page)
    return f"{opening}{code_html(fence.body, 'pycon')}{note}{outputs_html('', None, page)}</div>"


def source(fence: Fence, page: Page) -> str:
    """Library code, extracted, so that the page cannot differ from what runs."""
    if not fence.options or fence.options[1:] not in ([], ["brief"]) or fence.body.strip():
        page.fail(fence.line, "a source fence is empty and has a name: source rlbook.updates.nudge")
    name = fence.options[0]
    code = page.computed(name, fence.line, lambda: dedent(inspect.getsource(resolve_name(name))))
    if "brief" in fence.options:  # each docstring keeps its first paragraph
        code = re.sub(r'(?s)"""(.*?)"""', lambda m: '"""' + m[1].split("\n\n")[0] + '"""', code)
    page.blocks.append({"code": code.rstrip(), "line": fence.line + 1, "source": name})
    home = "the library" if name.startswith("rlbook.") else "the lab"
    label = f'<p class="source-name">From {home}: <code>{escape(name)}</code></p>'
    opening = f'<div class="block source" data-block="{len(page.blocks) - 1}">'
    return f"{opening}{label}{code_html(code)}{outputs_html('', None, page)}</div>"


def plain(fence: Fence, page: Page) -> str:
    """Shown and not run. Python under another name would go unchecked, so it is refused."""
    if not fence.language and fence.body.lstrip().startswith((">>>", "import ", "from ")):
        page.fail(fence.line, "this looks like Python: say python or pycon, so that it is run")
    language = "text" if fence.language in ("", "csv") else fence.language
    known = any(language.lower() in aliases for _, aliases, _, _ in get_all_lexers(plugins=False))
    if not known or fence.options or re.match(r"(?i)i?py|numpy|sage", language):
        header = " ".join([fence.language, *fence.options])
        page.fail(fence.line, f"unknown fence `{header}`; use {', '.join(RENDERERS)}, text or sh")
    return code_html(fence.body, language)
