"""Names and text for TeX. They need no package, and whatever they hold stays text."""

import re

from cmlang.pictures.scene import visible

_GREEK = {
    letter: f"\\{name}"
    for letter, name in zip(
        "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ",
        """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma
        tau upsilon varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi
        Omega""".split(),  # noqa: SIM905
        strict=True,
    )
}
_MATH = _GREEK | {"<": "<", ">": ">", "|": "|", "\\": r"\backslash", "{": r"\{", "}": r"\}"}
_MATH |= {"≤": r"\leq", "≥": r"\geq", "~": r"\sim"}
_ESCAPES = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_"}
    | {sign: f"\\ensuremath{{{source}}}" for sign, source in _MATH.items()}
    | {"^": r"\^{}", "`": r"\`{}", '"': r"\texttt{\char34}"}
)
_LIGATURE = re.compile(r"([-', ])(?=\1)")
_SYMBOL = re.compile(f"([A-Za-z{''.join(_GREEK)}])([0-9]*)('*)")


def text(words: str) -> str:
    """For text mode."""
    return _LIGATURE.sub(r"\1{}", words.translate(_ESCAPES))


def variable(name: str) -> str:
    """For math mode: `x1` is x with a subscript, and a word is in italics."""
    if not (match := _SYMBOL.fullmatch(name)):
        return f"\\textit{{{text(visible(name))}}}"
    letter, digits, primes = match.groups()
    return _GREEK.get(letter, letter) + (f"_{{{digits}}}" if digits else "") + primes
