"""Names by their look alone, for text that is not worth parsing."""

import re

_CAPITALISED = re.compile(r"(?<![\w'])[A-ZÀ-Þ][\w'&-]{1,30}(?: (?:of |de )?[A-ZÀ-Þ][\w'&-]{1,30}){0,4}")


def capitalised_phrases(text: str) -> list[str]:
    return _CAPITALISED.findall(text)
