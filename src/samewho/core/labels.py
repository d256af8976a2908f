"""The labels that other taggers give to names, as our types."""

from samewho.core.text import EntityType

_LABELS: dict[EntityType, str] = {
    "PER": "PER PERS PERSON PEOPLE PERSONA INDIVIDUAL HUMAN",
    "ORG": "ORG ORGANIZATION ORGANISATION COMPANY CORPORATION INSTITUTION ORGANIZACIÓN ORGANIZACION EMPRESA",
    "LOC": "LOC LOCATION GEO GPE FAC PLACE CITY COUNTRY REGION LUGAR PAÍS CIUDAD",
    "MISC": "MISC MISCELLANEOUS OTHER",
}
_TYPES = {label: type for type, labels in _LABELS.items() for label in labels.split()}
_NONE = ("", "O", "UNKNOWN", "NAN", "NONE")


def typed(label: str | None) -> tuple[EntityType | None, str | None]:
    """Its type, and the label itself where it is none of ours: DRUG is MISC, and stays the label."""
    own = " ".join((label or "").split()).strip('"')
    own = own[2:] if own[:2] in ("B-", "I-") else own
    if own.upper() in _NONE:
        return None, None
    return (_TYPES[own.upper()], None) if own.upper() in _TYPES else ("MISC", own)
