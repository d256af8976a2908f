import gzip
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from recipes.gap import read_gap
from recipes.litbank import read_litbank
from samewho.core import InputError
from samewho.read.labelled import read_labelled


def conllu(text):
    """Rows are written short here: id, form, head, and then MISC and DEPS if any."""

    def row(line):
        if not line or line.startswith("#"):
            return line
        number, form, head, misc, deps = [*line.split(), "_", "_"][:5]
        return "\t".join([number, form, "_", "PUNCT" if form in ".," else "_", "_", "_", head, "_", deps, misc])

    return "\n".join(row(line.strip()) for line in text.strip().split("\n")) + "\n"


SPANISH = conllu("""
    # newdoc id = carta
    # global.Entity = eid-etype-head-other
    1 La 2 Entity=(e1-person-2-cat:np,link:pred.definit
    2 hija 6
    3-4 del _
    3 de 5
    4 el 5 Entity=(e2-person-2
    5 rey 2 Entity=e2)e1)
    6 llegó 0 SpaceAfter=No
    7 . 6

    # newpar
    0.1 _ _ Entity=(e1--1-cat:zero) 2:nsubj
    1 No 2
    2 quiso 0
    3-4 verlo _ SpaceAfter=No
    3 ver 2
    4 lo 3 Entity=(e2--1)
    5 . 2
""")

ONTONOTES = """#begin document (nw/x/00/x_0001); part 000
nw/x/00/x_0001   0   0   Ann    NNP  (TOP(S(NP*   -  -  -  -  (PERSON)  (0|(1
nw/x/00/x_0001   0   1   's     POS  *)           -  -  -  -  *         1)
nw/x/00/x_0001   0   2   firm   NN   *            -  -  -  -  *         -
nw/x/00/x_0001   0   3   -LRB-  -LRB- *           -  -  -  -  *         -
nw/x/00/x_0001   0   4   AF     NNP  *            -  -  -  -  (ORG)     -
nw/x/00/x_0001   0   5   -RRB-  -RRB- *)          -  -  -  -  *         0)
nw/x/00/x_0001   0   6   grew   VBD  *            -  -  -  -  *         -
nw/x/00/x_0001   0   7   /.     .    *))          -  -  -  -  *         -

#end document
#begin document (nw/x/00/x_0001); part 001
nw/x/00/x_0001   1   0   It     PRP  (TOP*)       -  -  -  -  *         (0)

#end document
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="corpus"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return list(read_labelled(tmp_path / name))

    return read


def phrases(document):
    return [(document.text[m.start : m.end], m.chain) for m in document.mentions]


def heads(document):
    return [document.text[m.head :].split()[0] for m in document.mentions]


def test_conllu_gives_back_the_text_with_its_contractions_and_paragraphs(read):
    [document] = read(SPANISH)
    assert (document.id, document.text) == ("carta", "La hija del rey llegó.\n\nNo quiso verlo.")
    assert phrases(document) == [("La hija del rey", "e1"), ("rey", "e2"), ("quiso", "e1"), ("lo", "e2")]
    assert heads(document) == ["hija", "rey", "quiso", "lo."]
    assert [m.zero for m in document.mentions] == [False, False, True, False]
    assert document.mentions[0].attributes == {"etype": "person", "head": "2", "cat": "np", "link": "pred.definit"}


def test_without_a_head_field_the_tree_gives_the_head(read):
    [document] = read(
        conllu("""
        # global.Entity = GRP-etype-identity
        1 The 3 Entity=(7-place-Winston%2DSalem
        2 old 3
        3 town 4 Entity=7)
        4 grew 0
        """),
        "town.conllu",
    )
    assert (document.id, heads(document)) == ("town", ["town"])
    assert document.mentions[0].attributes == {"etype": "place", "identity": "Winston-Salem"}


def test_the_parts_of_a_discontinuous_mention_are_one_mention(read):
    [document] = read(
        conllu("""
        1 A 2 Entity=(e1[1/2]-person-2
        2 man 3 Entity=e1[1/2])
        3 came 0
        4 who 5 Entity=(e1[2/2]-person-2(e1--1)
        5 sang 2 Entity=e1[2/2])
        """)
    )
    assert [(m.chain, m.words, m.head_word) for m in document.mentions] == [("e1", (0, 1, 3, 4), 1), ("e1", (3,), 3)]


def test_ontonotes_parts_are_documents_and_escapes_are_undone(read):
    first, second = read(ONTONOTES)
    assert (first.id, second.id) == ("nw/x/00/x_0001", "nw/x/00/x_0001_part_001")
    assert first.text == "Ann's firm (AF) grew."
    assert phrases(first) == [("Ann's firm (AF)", "0"), ("Ann's", "1")]


@pytest.mark.parametrize(
    "content",
    [
        "# begin document \n0\tHer\t(1(2)\n1\tcat\t1)\n2\tsat\t_\n# end document\n",
        "#begin document A Cat\nNaN\t0\t1\tHer\t(1|(2)\nNaN\t0\t2\tcat\t1)\nNaN\t0\t3\tsat\t-\n#end document\nnull\n",
        "#begin document (c); part 0\nc\t0\t0\tHer\t_\t(1|(2)\nc\t0\t1\tcat\t_\t1)\nc\t0\t2\tsat\t_\t\n",
    ],
)
def test_dialects_of_conll(read, content):
    [document] = read(content)
    assert (document.text, phrases(document)) == ("Her cat sat", [("Her cat", "1"), ("Her", "2")])


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        ("`` I ca n't , '' she said .", '"I can\'t," she said.'),
        ('He said " no " , then " yes . "', 'He said "no", then "yes."'),
        ("The boys ' dog is ' odd ' .", "The boys' dog is 'odd'."),
        ("“ It ’s $ 5 , or 3 % ! ”", "“It’s $5, or 3%!”"),
        ("¿ Vino « él » ?", "¿Vino «él»?"),
        ("a well - known man can not", "a well-known man cannot"),
        ("a well-known man - her son", "a well-known man - her son"),
    ],
)
def test_bare_tokens_become_running_text(read, tokens, text):
    [document] = read("#begin document (d)\n" + "".join(f"d 0 0 {token} -\n" for token in tokens.split()))
    assert document.text == text


@given(st.data())
def test_nested_mentions_survive_as_brackets(tmp_path_factory, data):
    tokens = data.draw(st.lists(st.sampled_from(["a", "ñu", '"', "'", ",", "(", "-", "'s", "#", "𝒳"]), min_size=1))
    position = st.integers(0, len(tokens) - 1)
    spans = data.draw(st.lists(st.tuples(position, position).map(sorted), max_size=6))
    rows = []
    for n, token in enumerate(tokens):
        marks = ["(" * (a == n) + str(chain) + ")" * (b == n) for chain, (a, b) in enumerate(spans) if n in (a, b)]
        rows.append(f"d\t0\t{n}\t{token}\t{'|'.join(marks) or '-'}\n")
    path = tmp_path_factory.getbasetemp() / "drawn.conll"
    path.write_text("#begin document (d)\n" + "".join(rows), encoding="utf-8")
    [document] = read_labelled(path)
    found = {chain: phrase.replace(" ", "") for phrase, chain in phrases(document)}
    assert found == {str(chain): "".join(tokens[a : b + 1]) for chain, (a, b) in enumerate(spans)}


def test_the_name_in_an_exported_mention(read):
    mentions = [{"start": 0, "end": 6, "name_span": [3, 6]}, {"start": 7, "end": 10, "kind": "name"}]
    mentions = [{"chain": 0, **mention} for mention in [*mentions, {"start": 11, "end": 13, "name_span": None}]]
    [document] = read(json.dumps({"text": "Dr Gil Gil he", "mentions": mentions}))
    assert [m.name_span for m in document.mentions] == [(3, 6), (7, 10), None]


def test_our_export(read):
    mentions = [{"start": 10, "end": 14, "chain": 0, "kind": "zero"}, {"start": 0, "end": 3, "chain": 0, "type": "PER"}]
    [document] = read(json.dumps({"id": "a.txt", "text": "Ana vino. Dijo no.", "mentions": mentions}))
    assert phrases(document) == [("Ana", "0"), ("Dijo", "0")]
    assert [(m.zero, m.attributes) for m in document.mentions] == [(False, {"type": "PER"}), (True, {"kind": "zero"})]


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("cp1252"),
        lambda text: gzip.compress(text.encode()),
        lambda text: "\n" + text.replace("\n", " \n").rstrip(),
    ],
)
def test_how_a_file_was_saved_changes_nothing(read, save):
    assert read(save(SPANISH)) == read(SPANISH)


def test_a_folder_is_read_in_order_and_its_other_files_are_not(tmp_path):
    (tmp_path / "a").mkdir()
    (tmp_path / "a" / "x_0001.v4_gold_conll").write_text(ONTONOTES)
    (tmp_path / "b.conllu.gz").write_bytes(gzip.compress(SPANISH.encode()))
    (tmp_path / "README.md").write_text("About this corpus")
    assert [d.id for d in read_labelled(tmp_path)] == ["nw/x/00/x_0001", "nw/x/00/x_0001_part_001", "carta"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Plain prose.", "line 1: 'Plain prose.' is in no known format"),
        ("#begin document (d)\nd 0 0 a (1\n", "line 2: a mention of chain 1 begins but never ends"),
        ("#begin document (d)\nd 0 0 a 1)\n", "line 2: a mention of chain 1 ends but never began"),
        ("#begin document (d)\nd 0 0 a NN\n", "line 2: the last column, 'NN'"),
        ("#begin document (d)\n#end document\nd 0 0 a -\n", "line 3: this token is outside any document"),
        (conllu("1 a 0 Entity=(e1"), "line 1: a mention of e1 begins but never ends"),
        (conllu("1 a 0 Entity=e1)"), "line 1: a mention of e1 ends but never began"),
        (conllu("1 a 0 Entity=e1"), "line 1: Entity=e1 should be like"),
        (conllu("2-1 a _\n1 a 0"), "line 1: the multiword token 2-1"),
        ("1\ta\t_\n", "line 1: .* is not a CoNLL-U word"),
        ('{"text": "a", ', "line 1: this is not JSON"),
        ('{"text": "a"}', 'no list of "mentions"'),
        ('{"text": "a", "mentions": [{"start": 0, "end": 9, "chain": 0}]}', "mention 1 runs from 0 to 9"),
        ('{"text": "a", "mentions": [{"start": 0, "end": 1}]}', 'mention 1 has no "chain"'),
        (gzip.compress(SPANISH.encode())[:-20], "cannot be read"),
    ],
)
def test_a_broken_file_is_named_with_its_line(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_missing_file_and_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match="No such file"):
        list(read_labelled(tmp_path / "absent"))
    with pytest.raises(InputError, match="holds no"):
        list(read_labelled(tmp_path))


def test_litbank(tmp_path):
    (tmp_path / "tale.txt").write_text("Ada left .\nHer old house stood .\n")
    (tmp_path / "tale.ann").write_text(
        "MENTION\tT1\t0\t0\t0\t0\tAda\tPER\tPROP\nMENTION\tT2\t1\t0\t1\t0\tHer\tPER\tPRON\n"
        "MENTION\tT3\t1\t0\t1\t2\tHer old house\tFAC\tNOM\nCOREF\tT1\tAda-0\nCOREF\tT2\tAda-0\nCOP\tT3\tT1\n"
    )
    [document] = read_litbank(tmp_path)
    assert document.text == "Ada left. Her old house stood."
    assert phrases(document) == [("Ada", "Ada-0"), ("Her old house", "T3"), ("Her", "Ada-0")]
    assert document.mentions[1].attributes == {"etype": "FAC", "cat": "NOM"}


def test_gap(tmp_path):
    path = tmp_path / "gap.tsv"
    header = "ID\tText\tPronoun\tPronoun-offset\tA\tA-offset\tA-coref\tB\tB-offset\tB-coref\tURL\n"
    path.write_text(header + 'one\t"Ada" met Eve and she left\tshe\t18\tAda\t1\tFALSE\tEve\t10\tTRUE\t\n')
    [document] = read_gap(path)
    assert phrases(document) == [("Ada", "A"), ("Eve", "Pronoun"), ("she", "Pronoun")]
    path.write_text(path.read_text().replace("18", "17"))
    with pytest.raises(InputError, match=r"line 2: .*offset"):
        list(read_gap(path))
