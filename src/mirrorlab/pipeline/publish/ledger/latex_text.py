"""Plain Unicode as LaTeX that pdfLaTeX compiles."""

import re
import unicodedata
from functools import cache

from pylatexenc.latexencode import unicode_to_latex

from mirrorlab.pipeline.publish.markup import typeset

ACCENTS = {"\u0302": "hat", "\u0303": "tilde", "\u0304": "bar", "\u0307": "dot", "\u0308": "ddot"}
MATH = {
    **{"′": "{}'", "″": "{}''", "‴": "{}'''", "√": r"\surd", "·": r"\cdot", "⊤": r"\top"},
    **{"±": r"\pm", "×": r"\times", "÷": r"\div", "°": r"{}^\circ", "µ": r"\mu", "¬": r"\neg"},
    **{"→": r"\to", "←": r"\gets", "↑": r"\uparrow", "↓": r"\downarrow", "•": r"\bullet"},
    **{"§": r"\mathsection", "¶": r"\mathparagraph", "†": r"\dagger", "$": r"\mathdollar"},
    **{"|": "|", "‖": r"\|", "{": r"\{", "}": r"\}", "\\": r"\backslash", "*": "*"},
}
"""As text, most of these need a companion font that many installations have only as a bitmap."""
UNBROKEN = re.compile(r"\S{19}[^\s^_](?!.?_)(?=[^\s\u0300-\u036f]{5})")
"""A stretch of a word, such as a user's formula, after which a line must be free to break."""
COMMON = re.compile(r"[ -žΑ-ω–-‖“”…ℓ←→↦∂∇∈∑−∘∝∞∫∮≈≠≤≥⊙]")
"""Characters whose commands need no package beyond amssymb."""
ONLY_IN_T1 = re.compile(r"\\(guil|quote\w*base|textquotedbl\b|(k|dh|dj|ng|th)\b)", re.IGNORECASE)
"""Commands that LaTeX's default font encoding lacks."""
MISTRANSLATED = "ŉɛΐϒ♭♮♯"
"""pylatexenc's commands for these do not compile in text."""


def escape(text: str) -> str:
    """Subscripts and powers are set as in the paper."""
    plain = unicodedata.normalize("NFC", " ".join(text.split()))
    plain = UNBROKEN.sub(lambda found: found[0] + "\u200b", plain)
    return "".join(
        "".join(map(_character, re.findall(".[\u0300-\u036f]*", run)))
        if style == "plain"
        else rf"\text{style}script{{{escape(run)}}}"
        for style, run in typeset(plain)
    )


@cache
def _character(character: str) -> str:
    """One character, with any combining marks. One that LaTeX lacks is shown by its code point."""
    if len(character) > 1:
        base, accent = _character(character[:-1]), ACCENTS.get(character[-1])
        return rf"\ensuremath{{\{accent}{{\text{{{base}}}}}}}" if accent else base
    if character == "\u200b":
        return r"\allowbreak{}"
    if character in MATH:
        return rf"\ensuremath{{{MATH[character]}}}"
    if unicodedata.decomposition(character).startswith("<fraction>"):
        above, below = unicodedata.normalize("NFKC", character).split("\u2044")
        return rf"\ensuremath{{\tfrac{{{above}}}{{{below}}}}}"
    latex = unicode_to_latex(character, unknown_char_warning=False)
    code_point = f"[U+{ord(character):04X}]"
    if not (latex.isascii() and latex.isprintable()) or character in MISTRANSLATED:
        return code_point
    if ONLY_IN_T1.search(latex):
        return rf"{{\fontencoding{{T1}}\selectfont {latex}}}"
    if not COMMON.match(character):
        for command in sorted(set(re.findall(r"\\[A-Za-z]+", latex)) - {r"\ensuremath"}):
            latex = rf"\ifdefined{command}{{{latex}}}\else{{{code_point}}}\fi{{}}"
    return latex
