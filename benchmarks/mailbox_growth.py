"""Time and memory of the whole command on two invented mailboxes, one ten times the other.

    python benchmarks/mailbox_growth.py DATA SCRATCH [--messages N]

A message is ten words of Reuters news, between invented people who grow in number with the mailbox. Every third is a
reply that quotes the one before. One process does all the work, so CPU time and peak memory are its own.
"""

import argparse
import gzip
import json
import mailbox
import os
import random
import re
import sys
from email.message import Message
from itertools import islice
from pathlib import Path

from scale import fresh

WORDS, MESSAGES_A_PERSON = 10, 20
GIVEN = "Ana Ben Carla David Elena Farid Grace Hugo Irene James Karen Luis Maria Nadia Omar Paula Raj Sara Tom".split()
SYLLABLES = "bar cas del fen gor hal kin lom mar nor pel ras sol tav vin wes".split()


def sentences(data):
    with gzip.open(data / "bulk/reuters21578.jsonl.gz", "rt", encoding="utf-8") as lines:
        for line in lines:
            for sentence in re.split(r"(?<=[a-z]\.) (?=[A-Z])", " ".join(json.loads(line)["text"].split())):
                if len(words := sentence.split()) > WORDS:
                    yield " ".join(words[:WORDS]) + "."


def write_mailbox(path, bodies):
    chance, box = random.Random(0), mailbox.mbox(path)
    names = [
        (chance.choice(GIVEN), "".join(chance.choices(SYLLABLES, k=3)).title())
        for _ in range(len(bodies) // MESSAGES_A_PERSON)
    ]
    people = [f"{given} {surname} <{given[0]}{surname}@example.org>" for given, surname in names]
    sender = addressee = None
    for number, body in enumerate(bodies):
        message = Message()
        if number % 3 == 2:
            sender, addressee = addressee, sender
            body = f"I agree.\n\n{addressee} wrote:\n> {bodies[number - 1]}"
        else:
            sender, addressee = chance.sample(people, 2)
        message["From"], message["To"], message["Subject"] = sender, addressee, f"news {number}"
        message.set_payload(body.encode("ascii", "ignore").decode())
        box.add(message)
    box.close()


def measure(path, store):
    command = [sys.executable, "-m", "samewho", "resolve", str(path), "-o", str(fresh(store)), "--jobs", "1"]
    _, status, usage = os.wait4(os.spawnv(os.P_NOWAIT, sys.executable, command), 0)
    if status:
        sys.exit(f"{command} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("scratch", type=Path)
    parser.add_argument("--messages", type=int, default=50_000)
    options = parser.parse_args()
    options.scratch.mkdir(parents=True, exist_ok=True)
    bodies, results = list(islice(sentences(options.data), options.messages)), []
    for some in (bodies[::10], bodies):
        write_mailbox(path := fresh(options.scratch / "invented.mbox"), some)
        results.append(measure(path, options.scratch / "mailbox.db"))
        print("{:,} messages: {:.0f} s of CPU, {:.0f} MB".format(len(some), *results[-1]), flush=True)
    print("Ratios: {:.1f} in time, {:.2f} in memory".format(*(b / a for a, b in zip(*results, strict=True))))


if __name__ == "__main__":
    main()
