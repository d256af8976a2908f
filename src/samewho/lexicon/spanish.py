"""Spanish closed word classes."""

from samewho.lexicon.grammar import Lexicon, Pronoun, table, words

_ENDINGS = {
    "a": "ar a an ó aron aba ado ando",
    "e": "er e en ió ieron ía ido iendo",
    "i": "ir e en ió ieron ía ido iendo",
}


def _inflected(verbs: str) -> frozenset[str]:
    """The third persons and the forms without a person, by the regular endings."""
    return frozenset(verb[:-2] + ending for verb in verbs.split() for ending in _ENDINGS[verb[-2]].split())


SPANISH = Lexicon(
    lang="es",
    stop_words=words(
        """a además ahora al algo algunas algunos ante antes aquel aquella así aunque aún bajo bien cada como con contra
        cual cuales cuando cuya cuyo cómo de del desde después dijo donde durante e el ella ellas ello ellos en entre
        era eran es esa esas ese eso esos esta estaba estas este esto estos está están fue fueron ha haber había habían
        hace hacia han hasta hay he hemos la las le les lo los me mediante menos mi mientras mis misma mismo mucho
        muchos muy más nada ni no nos nosotros nuestra nuestro o otra otras otro otros para pero poco por porque puede
        pues que quien quienes qué se sea según ser será si sido sin sino sobre solo son su sus sí sólo también tan
        tanto te tiene tienen toda todas todo todos tras tu tus u un una unas uno unos usted y ya yo él"""
    ),
    pronouns=table(
        ("yo me mí conmigo", Pronoun("personal", 1, "singular", human=True)),
        ("mi mis mío mía míos mías", Pronoun("possessive", 1, "singular", human=True)),
        ("nosotros nosotras nos", Pronoun("personal", 1, "plural", human=True)),
        ("nuestro nuestra nuestros nuestras", Pronoun("possessive", 1, "plural", human=True)),
        ("tú vos te ti contigo usted", Pronoun("personal", 2, "singular", human=True)),
        ("tu tus tuyo tuya tuyos tuyas", Pronoun("possessive", 2, "singular", human=True)),
        ("vosotros vosotras os ustedes", Pronoun("personal", 2, "plural", human=True)),
        ("vuestro vuestra vuestros vuestras", Pronoun("possessive", 2, "plural", human=True)),
        ("él lo", Pronoun("personal", 3, "singular", "male")),
        ("ella la", Pronoun("personal", 3, "singular", "female")),
        ("le", Pronoun("personal", 3, "singular")),
        ("ellos los", Pronoun("personal", 3, "plural", "male")),
        ("ellas las", Pronoun("personal", 3, "plural", "female")),
        ("les", Pronoun("personal", 3, "plural")),
        # A possessive agrees with the thing owned, so it says nothing of its owner.
        ("su sus suyo suya suyos suyas cuyo cuya cuyos cuyas", Pronoun("possessive")),
        ("sí consigo", Pronoun("reflexive")),
        ("éste ése aquél este ese aquel", Pronoun("demonstrative", 3, "singular", "male")),
        ("ésta ésa aquélla esta esa aquella", Pronoun("demonstrative", 3, "singular", "female")),
        ("éstos ésos aquéllos estos esos aquellos", Pronoun("demonstrative", 3, "plural", "male")),
        ("éstas ésas aquéllas estas esas aquellas", Pronoun("demonstrative", 3, "plural", "female")),
        ("esto eso ello aquello", Pronoun("demonstrative", 3, "singular", human=False)),
    ),
    relatives=words("que qué quien quién quienes quiénes cual cuál cuales donde dónde cuando se"),
    determiners={
        **dict.fromkeys(words("el la los las lo del al"), "definite"),
        **dict.fromkeys(words("un una unos unas otro otra otros otras"), "indefinite"),
        **dict.fromkeys(
            words("este esta estos estas ese esa esos esas aquel aquella aquellos aquellas dicho dicha dichos dichas"),
            "demonstrative",
        ),
        **dict.fromkeys(
            words("algún alguna algunos algunas ambos ambas cada ningún ninguna todos todas varios varias"),
            "quantifier",
        ),
    },
    gendered_nouns={
        **dict.fromkeys(words("actriz alcaldesa doña esposa hermana hija madre mujer reina señora viuda"), "female"),
        **dict.fromkeys(words("don esposo hermano hijo hombre marido padre papa rey señor viudo"), "male"),
    },
    speech_verbs=_inflected(
        """aclarar acotar acusar admitir advertir afirmar agregar alegar alertar anunciar añadir apostillar apuntar
        argumentar asegurar aseverar avisar bromear calificar comentar concluir confesar confirmar considerar contar
        contestar continuar criticar declarar defender definir creer denunciar describir destacar detallar enfatizar
        escribir estimar exclamar exigir explicar expresar gritar indicar informar insistir ironizar lamentar
        manifestar matizar mencionar murmurar narrar opinar precisar preguntar proclamar prometer publicar puntualizar
        recalcar reclamar reconocer recordar reiterar relatar remarcar rematar replicar reprochar resaltar responder
        resumir revelar sentenciar señalar solicitar subrayar susurrar tachar tildar tuitear zanjar"""
    )
    | words(
        """advierte atribuye atribuyó creyó advirtió concluye concluyó confiesa continúa cuenta decía decir defiende
        dice dicen dicho diciendo dije dijeron dijo escrito expone expuso manifiesta mantiene mantuvo pide pidió
        pedido propuso prosiguió recuerda refiere refirió repite repitió sostiene sostenido sostuvo sugiere sugirió"""
    ),
    hearst_patterns=frozenset({"como", "tales como", "incluido", "especialmente", "y otros", "y otras", "entre ellos"}),
    plural_endings=(("s", ""), ("es", ""), ("ces", "z"), ("ones", "ón"), ("eses", "és"), ("anes", "án")),
    calendar=words(
        """lunes martes miércoles jueves viernes sábado domingo enero febrero marzo abril mayo junio julio agosto
        septiembre octubre noviembre diciembre"""
    ),
    contractions={("a", "el"): "al", ("de", "el"): "del"},
    enclitics=("los", "las", "les", "nos", "lo", "la", "le", "me", "te"),
    drops_subjects=True,
)
