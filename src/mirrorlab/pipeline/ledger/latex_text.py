"""Plain Unicode as LaTeX that pdfLaTeX compiles."""

from pylatexenc.latexencode import unicode_to_latex


def escape(text: str) -> str:
    return unicode_to_latex(text, unknown_char_warning=False)
