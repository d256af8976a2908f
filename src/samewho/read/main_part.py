"""Prepares a page for trafilatura, which would drop the captions and lists of links in its main part."""

import re
from typing import Any

_MENUS = "//nav|//*[@role='navigation' or @role='menu' or @role='menubar']"
_MAIN_PARTS = "//main|//*[@role='main' or @id='main' or @id='content' or @id='main-content']|//article"
_CAPTIONS = ".//figcaption|.//*[self::p or self::div or self::span][contains(@class, 'caption')]"
_ASIDES = ("aside", "footer", "header", "form", "button", "a")
# What publishers call the parts of a page that lead elsewhere.
_ELSEWHERE = re.compile(
    r"(?i)relat|relac|recom|share|sharing|social|\btags?\b|etiquet|topic|temas|categor|menu|\bnav|crumb|pagina|pager"
    r"|sidebar|widget|promo|teaser|popular|trending|more|footer|comment|coment|\btoc\b|\bmeta\b|tools|newsletter"
)
_TOPIC = re.compile(r"(?i)/(tags?|topics?|temas?|etiquetas?)/")
# A list of longer links is one of headlines. "Ministry of Foreign Affairs and Cooperation" has six.
_LONGEST_NAME = 6
# In characters. A longer cell is a column of the page's layout.
_LONGEST_CELL = 300


def keep_main_part(tree: Any) -> None:
    """Changes lxml's tree. Menus are removed, since trafilatura falls back on them where a page has little prose."""
    for menu in tree.xpath(_MENUS):
        # A menu whose tag was never closed holds the rest of the page.
        if menu.getparent() is not None and not menu.xpath(".//main|.//article|.//h1"):
            menu.drop_tree()
    for main in _main_parts(tree):
        for caption in main.xpath(_CAPTIONS):
            if _belongs(caption, main) and not _is_teaser(caption):
                _as_paragraph(caption)
        for listing in main.xpath(".//ul|.//ol|.//dl|.//table"):
            if _belongs(listing, main) and _lists_names(listing):
                for link in listing.xpath(".//a"):
                    link.drop_tag()
        for cell in main.xpath(".//td[.//br or .//li]"):
            _part_lines(cell)


def _main_parts(tree: Any) -> list[Any]:
    """The innermost that holds the headline. Other articles on the page are teasers."""
    marked = tree.xpath(_MAIN_PARTS)
    titled = [part for part in marked if part.find(".//h1") is not None]
    if titled or marked:
        longest = max(len(part.text_content()) for part in titled or marked)
        return [part for part in titled or marked if 2 * len(part.text_content()) >= longest][-1:]
    return [headline.getparent() for headline in tree.xpath("(//h1)[1]")]


def _belongs(element: Any, main: Any) -> bool:
    for each in (element, *element.iterancestors()):
        if each is main:
            return True
        if each.tag in _ASIDES or _ELSEWHERE.search(f"{each.get('class', '')} {each.get('id', '')}".replace("_", " ")):
            return False
    return False


def _is_teaser(caption: Any) -> bool:
    """Under the picture of another article stands its headline, as a link."""
    linked = sum(len(link.text_content().split()) for link in caption.xpath(".//a"))
    return linked > _LONGEST_NAME and 2 * linked > len(caption.text_content().split())


def _lists_names(listing: Any) -> bool:
    """Most of its links are a few words, two or more of them capitalised. A menu's are "Home" and "Contact us"."""
    if any(_TOPIC.search(link.get("href", "")) or link.get("rel") == "tag" for link in listing.xpath(".//a")):
        return False
    links = [words for link in listing.xpath(".//a") if (words := link.text_content().split())]
    names = [words for words in links if len(words) <= _LONGEST_NAME and sum(w[0].isupper() for w in words) > 1]
    return 2 * len(names) > len(links)


def _part_lines(cell: Any) -> None:
    """trafilatura puts a cell on one line, where names that stood one under another would run together."""
    if len(cell.text_content()) <= _LONGEST_CELL:
        for line in cell.iter("br", "li"):
            line.tail = f" | {line.tail or ''}"


def _as_paragraph(caption: Any) -> None:
    """It is moved out of its figure, which trafilatura removes whole."""
    paragraph = caption.makeelement("p")
    for line in caption.xpath(".//br|.//p|.//div|.//cite|.//small|.//span[@class]"):
        line.text, line.tail = f" {line.text or ''}", f" {line.tail or ''}"
    paragraph.text = " ".join(caption.text_content().split())
    figures = caption.xpath("ancestor::figure|ancestor::*[contains(@class, 'caption')]")
    (figures[0] if figures else caption).addprevious(paragraph)
    caption.drop_tree()
