"""The words that surround and join names in English and Spanish. Every word is folded and has no dots."""

import re
import unicodedata

from samewho.lexicon.grammar import words

_COMBINING = re.compile("[\u0300-\u036f\u1ab0-\u1aff\u1dc0-\u1dff\u20d0-\u20ff\ufe20-\ufe2f]")
# Letters that Unicode does not decompose, typographic apostrophes and hyphens, and characters that print nothing.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "ħ": "h", "ı": "i", "þ": "th", "æ": "ae", "œ": "oe", "ə": "a"}
    | dict.fromkeys("‘’ʼʻʿʾ`", "'")
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff", "")
)


def fold(text: str) -> str:
    """Lower case without diacritics, so that "Ñ" is "n". Composed and decomposed input give the same result."""
    if not text.isascii():
        text = unicodedata.normalize("NFKD", text.replace("´", "'"))
        text = _COMBINING.sub("", text.casefold())
        if not text.isascii():
            return _COMBINING.sub("", unicodedata.normalize("NFKD", text)).translate(_PLAIN)
    return text.lower().replace("`", "'")


MALE_TITLES = words("""
    mr mister messrs sir lord king prince duke earl count baron viscount marquess emperor tsar pope father fr brother
    friar monsignor rabbi imam sheikh sheik sultan emir ayatollah mullah cardinal archbishop chairman congressman
    councilman spokesman uncle monsieur herr signor comte freiherr graf marquis abbe maulana haji shaikh sr senor
    senorito don rey principe duque conde vizconde marques abate emperador papa padre fray hermano monsenor obispo
    arzobispo cardenal jeque ministro senador diputado gobernador alcalde secretario licenciado ingeniero profesor tio
""")
FEMALE_TITLES = words("""
    mrs ms miss madam madame mme mlle dame lady queen princess duchess countess baroness viscountess empress sister
    mother chairwoman congresswoman councilwoman spokeswoman aunt frau signora
    sra srta senora senorita dona dna reina princesa infanta duquesa condesa marquesa baronesa emperatriz sor madre
    hermana dra doctora presidenta vicepresidenta ministra senadora diputada gobernadora alcaldesa secretaria concejala
    jueza magistrada licenciada ingeniera profesora directora tia
""")
TITLES = (
    MALE_TITLES
    | FEMALE_TITLES
    | words("""
    mx dr doctor prof professor rev revd reverend pastor bishop hon honourable honorable rt excellency
    president vice premier prime minister chancellor secretary senator sen representative rep governor gov mayor
    councillor councilor cllr ambassador commissioner speaker judge justice attorney sheriff detective inspector
    constable officer superintendent chief deputy director coach
    general gen colonel col major maj captain capt lieutenant lt sergeant sgt corporal cpl pvt admiral adm commander
    cmdr brigadier brig marshal
    presidente vicepresidente canciller concejal juez magistrado fiscal embajador comisario lic ing excmo excma ilmo
    ilma coronel teniente capitan comandante almirante sargento lehendakari mariscal
""")
)

ARTICLES = words("the el la los las")
# Words that join the parts of a name: "Bank of England", "Ortega y Gasset", "Ludwig van Beethoven".
CONNECTORS = ARTICLES | words("""
    of and for in on at to upon de del y e en para por al con sobre
    da das do dos di della delle dei degli du des le les et van von der den ter zu und fur
""")
# Connectors that may open a surname, and may be left out of it.
PARTICLES = words("""
    de del la las los y da das do dos di della delle dei degli du des le van von der den ter ten zu af al el ul bin
    bint ibn of the
""")

LEGAL_FORMS = words("""
    inc incorporated corp corporation co company cos ltd limited llc llp lp lllp pllc plc pty pte pvt
    sa sau sl slu sll srl sas sab sac saa sapi cv cia ltda limitada eirl scoop sad
    ag gmbh mbh kg kgaa ev nv bv spa sarl ab asa oy oyj aps kk se bhd sdn berhad tbk
    ooo oao zao pao jsc ojsc cjsc pjsc fze fzco fzc
""")

GENERATIONS = words("jr jnr junior sr snr senior ii iii iv hijo")
# Degrees, honours and seats that follow a person's name.
POSTNOMINALS = words("phd md esq mp mep msp qc kc obe mbe cbe kbe dds cpa")
