"""KDL 1, niri's config language, read with each node's place in the text, which no library gives."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

_BREAK = r"\r\n\x0c\x85\u2028\u2029"
_TOKEN = re.compile(
    rf"""(?P<end>\r\n|[;{_BREAK}]|//[^{_BREAK}]*)
    |(?P<space>[^\S{_BREAK}]+|\ufeff|\([^()]*\))
    |(?P<mark>/\*|/-|[{{}}=\\])
    |r(?P<hashes>\#*)"(?P<raw>.*?)"(?P=hashes)
    |"(?P<quoted>(?:[^"\\]|\\.)*)"
    |(?P<word>[^\s\\/(){{}}<>;\[\]=,"]+)""",
    re.VERBOSE | re.DOTALL,
)
_COMMENT_EDGE = re.compile(r"/\*|\*/")
_ESCAPES = {"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t"}

Token = tuple[str, str, int, int]  # kind, value, start, end


@dataclass
class Node:
    name: str
    start: int
    end: int  # before the newline, semicolon or comment that ends it
    arguments: list[str] = field(default_factory=list)  # numbers, true and false are text too
    properties: dict[str, str] = field(default_factory=dict)
    children: list["Node"] = field(default_factory=list)
    body: int | None = None  # just past its opening brace


def quote(text: str) -> str:
    def escape(char: str) -> str:
        return f"\\{char}" if char in '"\\' else char if char.isprintable() else f"\\u{{{ord(char):x}}}"

    return f'"{"".join(map(escape, text))}"'


def _unescape(match: re.Match[str]) -> str:
    return chr(int(match[1], 16)) if match[1] else _ESCAPES.get(match[2], match[2])


def _broken(text: str, at: int) -> ValueError:
    line = text.count("\n", 0, at) + 1
    return ValueError(f"line {line} is not valid KDL")


def _past_comment(text: str, start: int) -> int:
    """Block comments nest."""
    depth = 0
    for edge in _COMMENT_EDGE.finditer(text, start):
        depth += 1 if edge[0] == "/*" else -1
        if not depth:
            return edge.end()
    raise _broken(text, start)


def _tokens(text: str) -> Iterator[Token]:
    at, continued = 0, False
    while at < len(text):
        if not (match := _TOKEN.match(text, at)):
            raise _broken(text, at)
        start, at = match.span()
        match match.lastgroup:
            case "mark" if match[0] == "/*":
                at = _past_comment(text, start)
            case "mark" if match[0] == "\\":
                continued = True
            case "mark":
                yield match[0], "", start, at
            case "end" if continued:
                continued = match[0].startswith("//")
            case "end":
                yield "end", "", start, at
            case "quoted":
                yield (
                    "text",
                    re.sub(r"\\u\{([0-9a-fA-F]{1,6})\}|\\(.)", _unescape, match["quoted"]),
                    start,
                    at,
                )
            case "raw" | "word" as kind:
                yield "text", match[kind], start, at
    yield "end", "", at, at
    yield "eof", "", at, at


def parse(text: str) -> list[Node]:
    """Without what `/-` comments out. Raises ValueError. It is more lenient than niri."""
    ahead = list(_tokens(text))[::-1]

    def take(kind: str) -> Token | None:
        return ahead.pop() if ahead[-1][0] == kind else None

    def need(kind: str) -> Token:
        if not (token := take(kind)):
            raise _broken(text, ahead[-1][2])
        return token

    def node() -> Node:
        found = Node(*need("text")[1:])
        while ahead[-1][0] not in ("end", "}"):
            into = Node("", 0, 0) if take("/-") else found
            if brace := take("{"):
                into.body, into.children = brace[3], nodes()
                last = need("}")
            else:
                last = first = need("text")
                if take("="):
                    last = need("text")
                    into.properties[first[1]] = last[1]
                else:
                    into.arguments.append(first[1])
            found.end = last[3]
        return found

    def nodes() -> list[Node]:
        found = []
        while ahead[-1][0] not in ("}", "eof"):
            if take("/-"):
                node()
            elif not take("end"):
                found.append(node())
        return found

    document = nodes()
    need("eof")
    return document
