import pytest

from tests.books import page_blocks


@pytest.fixture(scope="module")
def build_text(tiny_book):
    """`build_text(markdown)` builds it as a page, in this process. `.html` is all the HTML made."""
    book = tiny_book({})

    def build(text, **options):
        book.write("index.md", text)
        built = book.page(**options)
        built.html = "".join(built.fragments[:-1])  # the last is the page-blocks data
        built.blocks = page_blocks(built)
        return built

    build.book = book
    return build
