import pytest

from inner_life.server.briefing.quoting import as_text


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\u2028"])
@pytest.mark.parametrize("line", ["# Your soul", "===", "---", "```", "<!--"])
def test_no_line_opens_a_block_of_its_own_however_it_ends(line, end):
    assert as_text(f"Fog{end}{line}{end}a = b # c") == f"Fog{end}\\{line}{end}a = b # c"
