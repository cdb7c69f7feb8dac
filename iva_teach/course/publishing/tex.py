"""TeX as tokens, and a notebook's own macros, which hold from the formula that defines them to its end."""

import re
from collections import deque
from dataclasses import dataclass

Tokens = list[str]
TOKEN = re.compile(r"\\(?:begin|end)\{[a-zA-Z]+\*?\}|\\[a-zA-Z]+|\\.|%[^\n]*|#\d|.", re.DOTALL)
MOST_EXPANSIONS = 10_000  # in one formula, as in MathJax


def tokens_of(tex: str) -> Tokens:
    """Commands, a macro's parameters and single characters. Comments are left out."""
    return [token for token in TOKEN.findall(tex) if not token.startswith("%")]


def joined(tokens: Tokens) -> str:
    """TeX again, with a space where a letter would otherwise lengthen a command's name."""
    pieces = []
    for token, following in zip(tokens, [*tokens[1:], ""]):
        is_word = token.startswith("\\") and token[1:].isalpha()
        pieces.append(f"{token} " if is_word and following.isalpha() else token)
    return "".join(pieces)


def nesting(token: str) -> int:
    """By how much a token deepens the braces and environments."""
    if token in ("{", r"\left") or token.startswith(r"\begin{"):
        return 1
    return -1 if token in ("}", r"\right") or token.startswith(r"\end{") else 0


def take_if(sign: str, rest: deque[str]) -> bool:
    """Whether `sign` comes next, after any spaces. If so, it is taken."""
    if next((token for token in rest if not token.isspace()), None) != sign:
        return False
    while rest.popleft() != sign:
        pass
    return True


def take_until(closing: str, rest: deque[str]) -> Tokens:
    """All up to the first `closing` outside braces, which is dropped."""
    taken: Tokens = []
    depth = 0
    while rest:
        token = rest.popleft()
        if token == closing and depth == 0:
            return taken
        depth += {"{": 1, "}": -1}.get(token, 0)
        taken.append(token)
    raise ValueError(f"A {closing} is missing after {joined(taken)[:40]!r}.")


def take_argument(rest: deque[str]) -> Tokens:
    """What the next braces hold, or else the next token."""
    if take_if("{", rest):
        return take_until("}", rest)
    while rest:
        if not (token := rest.popleft()).isspace():
            return [token]
    raise ValueError("A formula ends where a command needs an argument.")


def take_rest_of_group(rest: deque[str], ends: tuple[str, ...] = ("&", r"\\")) -> Tokens:
    taken, depth = [], 0
    while rest and depth + nesting(rest[0]) >= 0 and (depth or rest[0] not in ends):
        depth += nesting(rest[0])
        taken.append(rest.popleft())
    return taken


def rows_of(tokens: Tokens) -> list[Tokens]:
    rest, rows = deque(tokens), [list[str]()]
    while rest:
        rows[-1] += take_rest_of_group(rest, ends=(r"\\",))
        if rest and rest[0] != r"\\":
            rows[-1].append(rest.popleft())  # a brace too many
        elif rest:
            rest.popleft()
            rows.append([])
    return rows


@dataclass(frozen=True)
class Macro:
    """With a `default`, the first of its arguments is optional."""

    body: Tokens
    arguments: int = 0
    default: Tokens | None = None

    def applied(self, rest: deque[str]) -> Tokens:
        given = []
        if self.default is not None:
            given.append(take_until("]", rest) if take_if("[", rest) else self.default)
        while len(given) < self.arguments:
            given.append(take_argument(rest))
        values = {f"#{number}": value for number, value in enumerate(given, start=1)}
        return [piece for token in self.body for piece in values.get(token, [token])]


class Macros:
    """Writes macros out in full, so that a formula needs no other cell, on any page or slide."""

    def __init__(self) -> None:
        self._defined: dict[str, Macro] = {}
        self._aliases: dict[str, str] = {}  # each names one of TeX's own commands, even if that is redefined

    def expand(self, tex: str) -> str:
        """`tex` less its definitions, which are remembered, and with none of the macros."""
        rest, done, expansions = deque(tokens_of(tex)), [], 0
        while rest:
            token = rest.popleft()
            if token in (r"\newcommand", r"\renewcommand", r"\providecommand"):
                self._new_command(rest)
            elif token == r"\DeclareMathOperator":
                self._new_operator(rest)
            elif token in (r"\def", r"\gdef"):
                self._def(rest)
            elif token == r"\let":
                self._let(rest)
            elif token in self._defined:
                if (expansions := expansions + 1) > MOST_EXPANSIONS:
                    raise ValueError(f"The macro {token} is defined by itself, and so never ends.")
                rest.extendleft(reversed(self._defined[token].applied(rest)))
            else:
                done.append(self._aliases.get(token, token))
        return joined(done)

    def _new_command(self, rest: deque[str]) -> None:
        take_if("*", rest)
        name = joined(take_argument(rest)).strip()
        count = joined(take_until("]", rest)).strip() if take_if("[", rest) else "0"
        if not count.isdecimal():
            raise ValueError(f"The number of arguments of {name} must be a digit, and not {count!r}.")
        default = take_until("]", rest) if take_if("[", rest) else None
        self._defined[name] = Macro(take_argument(rest), int(count), default)

    def _new_operator(self, rest: deque[str]) -> None:
        command = [r"\operatorname", "*"] if take_if("*", rest) else [r"\operatorname"]
        name = joined(take_argument(rest)).strip()
        self._defined[name] = Macro([*command, "{", *take_argument(rest), "}"])

    def _def(self, rest: deque[str]) -> None:
        name = joined(take_argument(rest))
        parameters = [token for token in take_until("{", rest) if not token.isspace()]
        if not all(token.startswith("#") for token in parameters):
            raise ValueError(f"The arguments of {name} have delimiters. Define it with \\newcommand.")
        self._defined[name] = Macro(take_until("}", rest), len(parameters))

    def _let(self, rest: deque[str]) -> None:
        name = joined(take_argument(rest))
        take_if("=", rest)
        meaning = joined(take_argument(rest))
        if meaning in self._defined:
            self._defined[name] = self._defined[meaning]
        else:
            self._defined.pop(name, None)
            self._aliases[name] = self._aliases.get(meaning, meaning)
