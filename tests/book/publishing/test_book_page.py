from nbformat.v4 import new_code_cell, new_notebook, new_output

from discourse_book.publishing.notebooks import for_the_book


def folded(source, *outputs):
    return new_code_cell(source, metadata={"tags": ["hide-input"]}, outputs=list(outputs))


def test_neighbouring_folds_are_joined_and_no_output_moves():
    output = new_output("stream", name="stdout", text="3")
    cells = [folded("a"), folded("b"), folded("c", output), folded("d"), new_code_cell("e")]
    page = for_the_book(new_notebook(cells=cells))
    assert [cell.source for cell in page.cells] == ["a\n\nb\n\nc", "d", "e"]
    assert page.cells[0].outputs == [output]
