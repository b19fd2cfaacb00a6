"""How full a chat's window is, and with what: the context ring, as a bar."""

from collections.abc import Iterator
from itertools import cycle

from seeit.model import ChatInfo
from seeit.report.phrases import window_share
from seeit.report.table import table
from seeit.report.terminal import COLOURS, Row, Span, row

_CELLS = 50
# Neighbours differ in shade too, so that the bar reads without colour.
_SHADES = "█▒▓"


def ring(chat: ChatInfo) -> Iterator[Row]:
    share = window_share(chat)
    if not (share and chat.token_limit):
        if chat.tokens_used:
            yield row(prose=f"{chat.tokens_used:,} tokens in the window, whose size the store does not give")
        return
    shades, bar, legend = cycle(_SHADES), [], []
    for (name, tokens), colour in zip(chat.categories, cycle(COLOURS)):
        mark = Span(next(shades), colour) if tokens else Span(" ")
        # Any category that holds something gets a cell.
        cells = min(max(round(tokens / chat.token_limit * _CELLS), bool(tokens)), _CELLS)
        bar.append(mark._replace(text=mark.text * cells))
        legend.append((mark, f"{tokens:>7,} {name}"))
    bar = bar or [Span("█" * min(round(share * _CELLS), _CELLS), "present")]
    free = Span("░" * (_CELLS - sum(len(span.text) for span in bar)), "dim")
    yield row(*bar, free, " ", prose=f"{share:.0%} of {chat.token_limit:,} tokens")
    half = (len(legend) + 1) // 2
    yield from table(
        [
            (*left, *right)
            for left, right in zip(legend[:half], [*legend[half:], (Span(""), "")], strict=False)
        ],
        indent="  ",
    )
