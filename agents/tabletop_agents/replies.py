"""Finding the move in a language model's reply. Where two moves could be meant, there is none."""

import re
from collections.abc import Sequence

#: A sign belongs to its number, as in "target +1".
_WORD = re.compile(r"(?:(?<!\w)[+-](?=\d))?[^\W_]+")
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_FENCE = re.compile(r"```(?:\w*\n)?(.*?)```", re.DOTALL)
#: A label that opens a line or a sentence. "Why this move:" and "Next move:" are none.
_ANSWER_LABEL = re.compile(
    r"(?:^|[.!,{])[^\w\n]{0,8}(?:(?:so|my|the|final|best|chosen) )*(?:move|answer)"
    r"(?:[^\w\n]{0,3}:| is\b:?)|<(?:move|answer)>|\\boxed\{(?:\\text\{)?",
    re.MULTILINE,
)
_ANY_LABEL = re.compile(r"\b(?:move|action|choice)[^\w\n]{0,3}:")
#: What may stand before a name, from the least to the most.
_LEAD_INS = [
    re.compile(pattern)
    for pattern in (
        "",
        r"\W*\d+[^\w\n]+",
        r"\W*i(?:['\u2019]ll| will)? ",
        r"\W*i(?:['\u2019]ll| will)? (?:choose|pick|select|play|go with)(?: to)?\b",
    )
]
_NUMBER = re.compile(r"\W*(?:(?:move|number|option|no\.) ?#?)?(?<![-+])(\d{1,9})\b(.*)")
#: What may follow a move: nothing, the end of a sentence, an aside, or a reason.
_ENDING = re.compile(
    r"[^\w]*$|[ *_`'\"\u201d\])}]*"
    r"(?:[.!;:](?!\d)|\(|</|[\u2013\u2014]|--? |#|//|,? (?:because|since)\b|, ?\"[a-z]+\":)"
)
#: After a label the sentence may also run on, though not into a number or another move.
_RUNNING_ON = re.compile(r"[*_`'\"\u201d]*(?:,? (?:to|and|so|as|for|which|with)\b|,)(.*)")


def move_named_in(reply: str, legal: Sequence[str]) -> str | None:
    """The move after the last "Move:", or else one that opens or closes the reply.

    It is a whole name, so "keep 6 6 6" is not "keep 6 6", or a place in `legal`, counted from 1.
    """
    text, moves = reply.casefold().rpartition("</think>")[2], _Moves(legal)
    if not (lines := _lines(text)):
        return None
    if label := [*_ANY_LABEL.finditer(text), *_ANSWER_LABEL.finditer(text)][-1:]:
        answer = "".join(_lines(text[label[0].end() :])[:1])
        if move := moves.opening(answer, is_labelled=True):
            return move
    if move := moves.exactly(lines[-1]):
        return move
    if label:
        return None
    for block in _FENCE.findall(text)[-1:]:
        if move := moves.exactly(block):
            return move
    named = [moves.opening(line, is_labelled=False) for line in lines]
    if len({*named} - {None}) == 1:
        return named[0] or named[-1]
    return None if named[-1] else moves.exactly(lines[0])


def has_numbers(legal: Sequence[str]) -> bool:
    """Whether moves may be given by their places. Names that start with a digit would clash."""
    return not any(name[:1].isdigit() for name in legal)


class _Moves:
    def __init__(self, legal: Sequence[str]) -> None:
        self._legal = legal
        self._by_words: dict[tuple[str, ...], list[str]] = {}
        for name in legal:
            self._by_words.setdefault(_words(name.casefold()), []).append(name)
        self._most_words = max(map(len, self._by_words), default=0)

    def exactly(self, text: str) -> str | None:
        names = self._by_words.get(words := _words(text), [])
        if len(names) != 1 or not words:  # only their signs tell these apart
            names = [name for name in names if name.casefold() == text.strip().strip("`\"'")]
        if len(names) == 1:
            return names[0]
        return self._numbered(words[0]) if len(words) == 1 else None

    def opening(self, line: str, *, is_labelled: bool) -> str | None:
        """The move that a line starts with."""
        if move := self.exactly(line):
            return move
        for lead_in in _LEAD_INS:
            if found := lead_in.match(line):
                move, rest = self._longest(line[found.end() :])
                if move:
                    return move if self._is_whole(rest, is_labelled) else None
        number = _NUMBER.match(line) if is_labelled else None
        if not number or _words(number[2])[:1] in {words[:1] for words in self._by_words} - {()}:
            return None  # a name beside the number is not a legal one
        return self._numbered(number[1]) if self._is_whole(number[2], is_labelled) else None

    def _longest(self, line: str) -> tuple[str | None, str]:
        line = _THOUSANDS.sub("", line)
        found = list(_WORD.finditer(line))[: self._most_words]
        for count in range(len(found), 0, -1):
            names = self._by_words.get(tuple(word[0] for word in found[:count]), [])
            if len(names) == 1:
                return names[0], line[found[count - 1].end() :]
        return None, line

    def _is_whole(self, rest: str, is_labelled: bool) -> bool:
        if _ENDING.match(rest):
            return True
        more = _RUNNING_ON.match(rest) if is_labelled else None
        is_list = more and (
            re.match(r"\W*(?:(?:and )?\d|or\b)", more[1]) or self._longest(more[1])[0]
        )
        return bool(more and not is_list)

    def _numbered(self, word: str) -> str | None:
        place = int(word) if word.isdecimal() and len(word) < 10 else 0
        is_listed = 0 < place <= len(self._legal) and has_numbers(self._legal)
        return self._legal[place - 1] if is_listed else None


def _words(text: str) -> tuple[str, ...]:
    return tuple(_WORD.findall(_THOUSANDS.sub("", text)))


def _lines(text: str) -> list[str]:
    """Without blank lines, and those that only open or close a code fence."""
    lines = (line.strip() for line in text.splitlines())
    return [line for line in lines if not re.fullmatch(r"```\w*|[\s*_`>{}]*|-{3,}", line)]
