"""English closed word classes."""

from samewho.lexicon.grammar import Lexicon, Pronoun, table, words


def _inflected(verbs: str) -> frozenset[str]:
    """By the regular endings. A form that no verb has, such as "sayed", does no harm."""
    return frozenset(
        form
        for verb in verbs.split()
        for stem in (verb.removesuffix("e"), verb[:-1] + "i")
        for form in (verb, f"{verb}s", f"{stem}es", f"{stem}ed", f"{stem}ing")
    )


ENGLISH = Lexicon(
    lang="en",
    stop_words=words(
        """a about above after again against all almost also although always am among an and another any are around as
        at be because been before being below between both but by can could did do does doing down during each either
        even ever every few for from further had has have having he her here hers herself him himself his how however
        i if in into is it its itself just least less many may me might more most much must my myself neither never no
        nor not now of off often on once one only onto or other others our ours ourselves out over own per rather said
        same say says shall she should since so some still such than that the their theirs them themselves then there
        these they this those though through thus to too toward towards under until up upon us very via was we well
        were what when where whether which while who whom whose why will with within without would yet you your yours
        yourself 's n't 're 've 'll 'd 'm"""
    ),
    pronouns=table(
        ("i me", Pronoun("personal", 1, "singular", human=True)),
        ("my mine", Pronoun("possessive", 1, "singular", human=True)),
        ("myself", Pronoun("reflexive", 1, "singular", human=True)),
        ("we us 's", Pronoun("personal", 1, "plural", human=True)),
        ("our ours", Pronoun("possessive", 1, "plural", human=True)),
        ("ourselves", Pronoun("reflexive", 1, "plural", human=True)),
        ("you ya thou thee ye", Pronoun("personal", 2, human=True)),
        ("your yours thy thine", Pronoun("possessive", 2, human=True)),
        ("yourself yourselves thyself", Pronoun("reflexive", 2, human=True)),
        ("he him", Pronoun("personal", 3, "singular", "male", True)),
        ("his", Pronoun("possessive", 3, "singular", "male", True)),
        ("himself", Pronoun("reflexive", 3, "singular", "male", True)),
        ("she her", Pronoun("personal", 3, "singular", "female", True)),
        ("hers", Pronoun("possessive", 3, "singular", "female", True)),
        ("herself", Pronoun("reflexive", 3, "singular", "female", True)),
        ("it", Pronoun("personal", 3, "singular", human=False)),
        ("its", Pronoun("possessive", 3, "singular", human=False)),
        ("itself", Pronoun("reflexive", 3, "singular", human=False)),
        ("they them 'em em", Pronoun("personal", 3, "plural")),
        ("their theirs", Pronoun("possessive", 3, "plural")),
        ("themselves", Pronoun("reflexive", 3, "plural")),
        ("this that", Pronoun("demonstrative", 3, "singular", human=False)),
        ("these those", Pronoun("demonstrative", 3, "plural")),
    ),
    relatives=words("who whom whose which what"),
    determiners={
        "the": "definite",
        **dict.fromkeys(words("a an another"), "indefinite"),
        **dict.fromkeys(words("this that these those such"), "demonstrative"),
        **dict.fromkeys(words("all any both each every few many most no several some"), "quantifier"),
    },
    gendered_nouns={
        **dict.fromkeys(
            words(
                """actress aunt baroness bride businesswoman chairwoman congresswoman countess dame daughter duchess
                empress female fiancée gal girl girlfriend goddess granddaughter grandma grandmother heiress heroine
                hostess lady landlady madam maid mama mamma miss mistress mom mother mum niece nun policewoman princess
                queen sister spokeswoman stepmother waitress widow wife woman women"""
            ),
            "female",
        ),
        **dict.fromkeys(
            words(
                """baron bishop boy boyfriend brother businessman chairman congressman dad duke earl emperor father
                fellow fiancé gentleman grandfather grandpa grandson groom guy husband king lad landlord lord male man
                men monk nephew papa policeman pope priest prince sir son spokesman stepfather uncle widower"""
            ),
            "male",
        ),
    },
    speech_verbs=_inflected(
        """accuse acknowledge add admit agree allege announce answer argue ask assert blast boast brand call caution
        claim comment complain concede conclude condemn confess confirm continue criticise criticize cry declare
        demand denounce deny describe dismiss dub emphasise emphasize exclaim explain hail inquire insist joke label
        lament maintain murmur mutter note observe pledge post question praise predict promise protest quip reason
        recall reiterate remark repeat reply report respond retort reveal say scream shout sigh state stress suggest
        tell term testify tweet urge vow warn whisper write yell"""
    )
    | words("admitted admitting began dubbed labelled quipped returned said thought told wrote written"),
    hearst_patterns=frozenset({"such as", "including", "especially", "like", "and other", "or other", "known as"}),
    plural_endings=(("s", ""), ("es", ""), ("ies", "y"), ("men", "man"), ("ves", "fe"), ("ves", "f"), ("ren", "")),
    calendar=words(
        """monday tuesday wednesday thursday friday saturday sunday january february march april may june july august
        september october november december jan feb aug sep sept oct nov dec"""
    ),
    contractions={},
)
