"""Running text from the lines of printed pages: wraps, hyphens, loose accents and running heads undone."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

# It stands between the cells of a row, and before a line that is set apart. Unicode keeps it for a program's own use.
BREAK = "\uffff"
# So many lines at the top and the bottom of a page may be its running head or foot.
_EDGE = 3
# A line was wrapped if the next word would have taken it past this share of the width of the lines around it.
_FULL_LINE = 0.8
_AROUND = 4
# Narrower lines are a list of names, unless this share of them hold a word in lower case.
_NARROW, _PROSE_LINES = 48, 0.4
# A count of so few characters is a rough measure, so less will do in the middle of a sentence.
_FULL_NARROW_LINE = 0.6

_LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f]")
_BREAKS = re.compile(f" ?{BREAK}[ {BREAK}]*")
_WORD = re.compile(r"\w+(?:-\w+)*")
_LAST_WORD = re.compile(r"(\w{1,40})[-\xad]$")
_LOWER_WORD = re.compile(r"(?<!\S)[a-zá-ú]")
_STOP = re.compile(r"[.!?:][\"”’»)]?$")
_ITEM = re.compile(r"(?:[-*•▪–]|\d{1,3}[.)])\s|[A-ZÁ-Ú]\w{0,24}:\s")
_PAGE_NUMBER = re.compile(r"(?i)(?:page |página |- )?\d{1,3}(?: (?:of|de|/) \d{1,3}| -)?")
# An accent that was printed as a character of its own: its combining form, and the letters that take it.
_ACCENTS = {"´": ("\u0301", "aeiouıAEIOU"), "˜": ("\u0303", "naoNAO"), "¨": ("\u0308", "aeiouıAEIOU")}


def mend(pages: Sequence[str]) -> tuple[str, list[int]]:
    """The text, with a blank line between paragraphs, and the offset at which each page begins."""
    kept = _without_running_heads([_lines(page) for page in _with_accents(pages)])
    # The space below a running head says nothing of the sentence that goes on there.
    kept = [[page[0].lstrip(BREAK), *page[1:]] if page else [] for page in kept]
    lines = [line for page in kept for line in page]
    words = Counter(word for line in lines for word in _whole_words(line))
    pieces: list[str] = []
    starts, length = [], 0
    for page in kept:
        starts.append(length)
        for _ in page:
            pieces.append(_with_ending(lines, len(pieces), words).lstrip(BREAK).replace(BREAK, "\n\n"))
            length += len(pieces[-1])
    return "".join(pieces), starts


def _lines(page: str) -> list[str]:
    lines = (" ".join(line.split()) for line in _CONTROL.sub("", page.translate(_LIGATURES)).split("\n"))
    return [line for spaced in lines if (line := _BREAKS.sub(BREAK, spaced).rstrip(BREAK))]


def _whole_words(line: str) -> list[str]:
    return _WORD.findall(line.lower())


def _with_accents(pages: Sequence[str]) -> Sequence[str]:
    """TeX prints "Jos´e" and other typesetters "Jose´". The places that allow one reading show which this is."""
    text = "".join(pages)
    patterns = {
        accent: (f"(?P<letter>[{letters}]){accent}(?![A-Z][a-z])", f"{accent}(?P<letter>[{letters}])")
        for accent, (_, letters) in _ACCENTS.items()
        if accent in text
    }
    after, before = (sum(len(re.findall(pair[side], text)) for pair in patterns.values()) for side in (0, 1))
    for pair in patterns.values():
        pages = [re.sub(pair[before > after], _composed, page) for page in pages]
    return pages


def _composed(found: re.Match[str]) -> str:
    mark, _ = _ACCENTS[found.group().replace(found["letter"], "")]
    return unicodedata.normalize("NFC", found["letter"].replace("ı", "i") + mark)


def _shape(line: str) -> str:
    """What a running head has in common with its repeats."""
    cells = [cell for cell in line.split(BREAK) if cell]
    return re.sub(r"\d+", "0", " ".join([cell for cell in cells if not _PAGE_NUMBER.fullmatch(cell)] or cells))


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """They would cut a sentence that runs over the page. As each may hold a name, it is kept once, at either end."""

    def edges(page: list[str]) -> dict[int, str]:
        places = [*range(_EDGE), *range(len(page) - _EDGE, len(page))] if len(page) > 2 * _EDGE else []
        return {place: _shape(page[place]) for place in places}

    # Copies of one page share their first and last lines, which are no heads for that.
    distinct = {tuple(page[_EDGE:-_EDGE]): page for page in pages}.values()
    counts = Counter(shape for page in distinct for shape in set(edges(page).values()))
    running = {shape for shape, count in counts.items() if count >= max(3, len(distinct) / 3)}
    kept: list[list[str]] = []
    moved, seen = [], set[str]()
    for page in pages:
        heads = {place: shape for place, shape in edges(page).items() if shape in running}
        outer = (0, len(page) - 1, *heads) if page else ()
        gone = {place for place in outer if _PAGE_NUMBER.fullmatch(page[place].lstrip(BREAK))}
        for place, shape in heads.items():
            opens_the_text = not kept and place < _EDGE
            if place not in gone and not opens_the_text:
                gone.add(place)
                moved += [BREAK + page[place].lstrip(BREAK)] * (shape not in seen)
        seen.update(heads.values())
        kept.append([line for place, line in enumerate(page) if place not in gone])
    return [*kept[:-1], kept[-1] + moved] if moved else kept


def _with_ending(lines: Sequence[str], n: int, words: Counter[str]) -> str:
    """The nth line, with whatever joins it to the next."""
    line = lines[n]
    if n + 1 == len(lines):
        return line
    following = lines[n + 1].lstrip(BREAK)
    if (head := _LAST_WORD.search(line[-42:])) and (tail := _WORD.match(following)):
        return line if line.endswith("-") and _keeps_hyphen(head[1], tail.group(), words) else line[:-1]
    if following[0].islower():
        return line + " "
    if BREAK in line.lstrip(BREAK) or BREAK in lines[n + 1]:
        return line + BREAK
    return line + (" " if _wrapped(line, following, lines[max(n - _AROUND, 0) : n + _AROUND + 1]) else BREAK)


def _keeps_hyphen(head: str, tail: str, words: Counter[str]) -> bool:
    """Is it the word's own ("Marchetti-Oyelaran"), and not the typesetter's? The rest of the document may tell."""
    joined, hyphenated = words[(head + tail).lower()], words[f"{head}-{tail}".lower()]
    if joined or hyphenated:
        return hyphenated > joined
    if not (head[-1].isalpha() and tail[0].isalpha()) or head[-1].isupper() != tail[0].isupper():
        return True
    # Each half was counted once where it stands.
    return min(len(head), len(tail)) > 3 and words[head.lower()] > 1 and words[tail.lower()] > 1


def _wrapped(line: str, following: str, around: Sequence[str]) -> bool:
    # A lone dash in the middle of a sentence opens no list.
    aside = following[0] in "-–" and line[-1].isalpha() and sum(other[0] == following[0] for other in around) == 1
    if (_ITEM.match(following) and not aside) or (line.isupper() and not following.isupper()):
        return False
    width = sorted(map(len, around))[len(around) * 3 // 4]
    reach = len(line) + 1 + len(following.split(maxsplit=1)[0])
    if width >= _NARROW:
        return reach > _FULL_LINE * width
    prose = sum(bool(_LOWER_WORD.search(other)) for other in around) >= _PROSE_LINES * len(around)
    return prose and reach > (_FULL_LINE if _STOP.search(line) else _FULL_NARROW_LINE) * width
