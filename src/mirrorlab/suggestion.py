"""What to say to someone who mistyped a name."""

from collections.abc import Iterable
from difflib import get_close_matches


def suggest(word: object, choices: Iterable[str]) -> str:
    known = sorted(choices)
    close = get_close_matches(str(word), known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Choose from: {', '.join(known) or 'none'}."
