"""Runs every benchmark, and keeps what each prints in SCRATCH/NAME.txt. The same command resumes.

    python benchmarks/everything.py DATA SCRATCH

Those that are timed run one at a time, and need a quiet machine. The rest share the cores. Take an empty SCRATCH for
a new commit.
"""

import os
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ACROSS = "john-smith weps1 weps2 meantime-en meantime-es ecbplus gum wned-wiki lgl"
ALONE = {
    "speed-against-spacy": "accuracy.py {data} speed",
    "scale": "scale.py {data} {scratch}",
    "adding": "growth.py {data} adding --store {scratch}/reuters.db",
    "explorer": "explorer.py {scratch}/reuters.db --adding {scratch}/bbc2225-2.jsonl",
    "questions": "questions.py {data} {scratch}/reuters.db",
    "speed": "speed.py {data}",
    "limits": "limits.py {data}",
    "encoder-length": "encoder.py {data} length",
    "chains-length": "chains.py {data} length",
    "names": "names.py {data}",
    "names-index": "names_index.py {data}",
    "link": "link.py {data}",
    "scoring-speed": "scoring_speed.py",
    "knowledge-speed": "knowledge_speed.py {data} {scratch}/analyses {scratch}/kb.index",
}
# The longest come first.
TOGETHER = {
    "crocs": "crocs.py {data} --kb {scratch}/kb.index --seeds 10 --names 15",
    "skipcor": "skipcor.py {data}",
    "mailbox": "mailbox_growth.py {data} {scratch}",
    "entities": "entities.py {data} {scratch}/analyses",
    "accuracy": "accuracy.py {data}",
    "accuracy-kb": f"accuracy.py {{data}} mixed {ACROSS} --flags \"--kb '{{scratch}}/kb.index'\"",
    "accuracy-crocs": f"accuracy.py {{data}} {ACROSS} --flags '--entities crocs'",
    "kills": "kills.py {data}",
    "scans": "scans.py {data} {scratch}/scans",
    "chains": "chains.py {data} parts given zeros",
    "knowledge": "knowledge_accuracy.py {data} {scratch}/kb.index {scratch}/analyses",
    "batches": "growth.py {data} batches",
    "mixed": "accuracy.py {data} mixed",
    "encoder": "encoder.py {data} case",
    "quotations": "quotations.py {data}",
    "chunks": "chunks.py {data}",
    "regions": "regions.py {data}",
    "replicancia": "names_replicancia.py {data}",
    "scorers": "scorer_agreement.py {data}",
}


def run(name, command, data, scratch):
    """Whether it has succeeded, now or before."""
    result, partial = scratch / f"{name}.txt", scratch / f"{name}.unfinished"
    if result.exists():
        return True
    script, *arguments = (word.format(data=data, scratch=scratch) for word in shlex.split(command))
    started, environment = time.time(), os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with partial.open("w") as output:
        command = [sys.executable, Path(__file__).with_name(script), *arguments]
        failed = subprocess.run(command, stdout=output, stderr=output, env=environment).returncode
    kept = partial if failed else partial.rename(result)
    print(f"{'FAILED' if failed else 'Done'} in {time.time() - started:.0f} s: {kept}", flush=True)
    return not failed


def main(data, scratch):
    scratch.mkdir(parents=True, exist_ok=True)
    done = [run(name, command, data, scratch) for name, command in ALONE.items()]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        done += pool.map(lambda name: run(name, TOGETHER[name], data, scratch), TOGETHER)
    return 0 if all(done) else 1


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])) if len(sys.argv) == 3 else __doc__)
