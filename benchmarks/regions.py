"""False merges by region of name: real articles about different men, who are given one common name.

    python benchmarks/regions.py DATA

The names are model-written. Each region has the same articles, in a run of its own.
"""

import random
import sys
from collections import Counter
from itertools import combinations
from pathlib import Path

import samewho
from recipes.datasets import read_rows

NAMES = {
    "English": "John Smith, David Jones, James Wilson, Michael Brown, Robert Taylor, Paul Davies, Mark Evans, "
    "Peter White",
    "Spanish": "José García, Juan Pérez, Luis González, Carlos López, Manuel Ruiz, Jorge Díaz, Pedro Gómez, "
    "Miguel Torres",
    "Chinese": "Zhang Wei, Wang Lei, Li Jun, Liu Yang, Chen Jie, Yang Yong, Zhao Qiang, Huang Tao",
    "Korean and Japanese": "Kim Min-jun, Lee Ji-hoon, Park Sung-min, Choi Dong-hyun, Hiroshi Sato, Takashi Suzuki, "
    "Kenji Tanaka, Makoto Watanabe",
    "Vietnamese": "Nguyen Van Minh, Tran Van Hung, Le Van Tuan, Pham Van Nam, Hoang Van Long, Vu Duc Anh, Bui Van Son, "
    "Do Van Thanh",
    "South Asian": "Rajesh Kumar, Amit Sharma, Sanjay Singh, Ramesh Patel, Muhammad Iqbal, Imran Khan, Sunil Gupta, "
    "Abdul Rahman",
    "Arabic": "Mohamed Ali, Ahmed Hassan, Mahmoud Ibrahim, Omar Khalil, Khaled Saleh, Youssef Mansour, "
    "Mustafa Hussein, Samir Haddad",
    "Turkish and Persian": "Mehmet Yilmaz, Mustafa Kaya, Ahmet Demir, Murat Sahin, Hasan Celik, Ali Mohammadi, "
    "Reza Hosseini, Mehdi Ahmadi",
    "Slavic": "Sergei Ivanov, Alexander Smirnov, Andrei Kuznetsov, Dmitry Popov, Piotr Nowak, Jan Kowalski, "
    "Ivan Petrov, Oleksandr Kovalenko",
    "African": "Musa Abubakar, Emeka Okafor, Kwame Mensah, Joseph Mwangi, Sipho Dlamini, Mamadou Diallo, "
    "Moussa Traore, Peter Otieno",
    "Other European": "Thomas Müller, Michael Schmidt, Jean Martin, Pierre Dubois, Marco Rossi, João Silva, "
    "Jan de Vries, Lars Andersson",
}
BEARERS, CHARACTERS = 7, 1000


def leads(data):
    """Openings of articles, each with the spans of the name of a man who is in no other."""
    rows = random.Random(0).sample(list(read_rows(data / "bulk/bbc2225.jsonl.gz")), 250)
    with samewho.resolve([row["text"][:CHARACTERS].rpartition(".")[0] + "." for row in rows], jobs=1) as corpus:
        for document in corpus.documents:
            men = {m.entity for m in document.mentions if m.entity and m.text.lower() in ("he", "his")}
            counts = Counter(m.entity for m in document.mentions if m.entity in men)
            for entity in (corpus.entity(id) for id, _ in counts.most_common(1)):
                if entity.type == "PER" and entity.document_count == 1 and " " in entity.name:
                    yield document.text, sorted({m.name_span for m in entity.mentions if m.name_span})


def renamed(text, spans, name):
    for start, end in reversed(spans):
        text = text[:start] + name + text[end:]
    return text


def false_merges(articles, names):
    given = [(names[n // BEARERS], *article) for n, article in enumerate(articles[: len(names) * BEARERS])]
    records = [{"id": str(n), "text": renamed(text, spans, name)} for n, (name, text, spans) in enumerate(given)]
    with samewho.resolve(records, jobs=1) as corpus:
        found = [
            (name, {m.entity for m in document.mentions if m.name_span and name in m.text and m.type == "PER"})
            for (name, _, _), document in zip(given, corpus.documents, strict=True)
        ]
    pairs = [bool(a & b) for (one, a), (other, b) in combinations(found, 2) if one == other]
    return f"{sum(pairs) / len(pairs):.1%} of {len(pairs)} pairs"


if __name__ == "__main__":
    articles = list(leads(Path(sys.argv[1])))
    for region, names in NAMES.items():
        print(f"| {region} | {false_merges(articles, names.split(', '))} |", flush=True)
