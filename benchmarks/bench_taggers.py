"""The base taggers beside NLTK's, on the standard folds of jos100k. Times are CPU seconds, without files."""

import gc
from argparse import ArgumentParser
from collections import Counter
from contextlib import chdir
from functools import partial
from itertools import chain
from tempfile import TemporaryDirectory
from time import process_time

from harness import data
from nltk.tag import AffixTagger, BrillTaggerTrainer, DefaultTagger, UnigramTagger, brill, tnt

import metatag
from metatag.companions.taggers.brill import Brill
from metatag.companions.taggers.gold import read_gold, splits, words_of
from metatag.companions.taggers.hmm import Hmm
from metatag.companions.taggers.lexicon import Lexicon
from metatag.companions.taggers.model_file import MAX_RULES
from metatag.companions.taggers.tag import BATCH
from metatag.runtime.tags.tagset import read_table

#: Tagging is repeated until it has taken this long, or has been done five times.
ENOUGH = 0.5


def nltk_tnt(sentences):
    tagger = tnt.TnT()
    tagger.train(sentences)
    return tagger


def nltk_brill(sentences):
    """It starts as ours does: from each word's commonest tag, or else its longest known ending's."""
    first = DefaultTagger(Counter(tag for _, tag in chain(*sentences)).most_common(1)[0][0])
    for length in range(1, 5):
        first = AffixTagger(sentences, affix_length=-length, min_stem_length=1, backoff=first)
    trainer = BrillTaggerTrainer(UnigramTagger(sentences, backoff=first), brill.fntbl37(), deterministic=True)
    return trainer.train(sentences, MAX_RULES)


TRAINERS = {
    "hmm": Hmm.train,
    "nltk-tnt": nltk_tnt,
    "brill": partial(Brill.train, max_rules=MAX_RULES),
    "nltk-brill": nltk_brill,
}


def cold(tagger):
    """A function from sentences to their tags. Our taggers get it from a copy with empty caches."""
    if not isinstance(tagger, Hmm | Brill):
        return lambda text: [[tag for _, tag in tagged] for tagged in tagger.tag_sents(text)]
    rest = tagger.ngrams if isinstance(tagger, Hmm) else tagger.rules
    return type(tagger)(Lexicon(tagger.lexicon.counts), rest).tag


def timed(tagger, batches):
    """The tags, and the best time."""
    times = []
    while sum(times) < ENOUGH and len(times) < 5:
        tag = cold(tagger)
        # Otherwise whichever tagger is unlucky pays for collecting what training left.
        gc.collect()
        start = process_time()
        said = list(map(tag, batches))
        times.append(process_time() - start)
    return list(chain(*chain(*said))), min(times)


def in_batches(sentences):
    """About as many tokens at a time as `tagger tag` takes."""
    return [fold for _, fold in splits(sentences, sum(map(len, sentences)) // BATCH)]


def measure(name, parts, table, long_text):
    training = tagging = tokens = 0
    right = []
    for rest, held_out in parts:
        start = process_time()
        tagger = TRAINERS[name](rest)
        training += process_time() - start
        tags, seconds = timed(tagger, [words_of(held_out)])
        tagging, tokens = tagging + seconds, tokens + len(tags)
        right += [tag == gold for tag, (_, gold) in zip(tags, chain(*held_out)) if gold in table.tags]
    tags, seconds = timed(tagger, long_text)
    speeds = f"{tokens / tagging:,.0f} | {len(tags) / seconds:,.0f}"
    print(f"| {name} | {100 * sum(right) / len(right):.2f} % | {training / len(parts):.2f} s | {speeds} |")


def merged_on_ud():
    """From the treebank's development part alone to a merge of its test part."""
    gold, text = (data() / f"ud/sl_ssj-ud-{part}.conllu" for part in ("dev", "test"))
    with TemporaryDirectory() as scratch, chdir(scratch):
        metatag.write_folds(gold, "folds.tg3", folds=5)
        metatag.learn("folds.tg3", "merge.rules")
        for kind in ("hmm", "brill"):
            metatag.train_tagger(gold, kind, kind=kind)
            metatag.tag_file(kind, text, f"{kind}.conllu")
        tags = metatag.evaluate(["hmm.conllu", "brill.conllu"], "merge.rules", gold=text).tags
    shares = " | ".join(
        f"{100 * right / tags.words:.2f} %" for right in (*tags.taggers.values(), tags.correct)
    )
    print(f"\n| Words | HMM | Brill | Merged |\n|---|---|---|---|\n| {tags.words:,} | {shares} |")


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int, nargs="+", choices=range(10), default=range(10))
    parser.add_argument("--taggers", nargs="+", choices=TRAINERS, default=list(TRAINERS))
    args = parser.parse_args()
    parts = list(splits(read_gold(data() / "jos/jos100k-en.repaired.tg3").sentences, 10))
    table = read_table(data() / "jos/josMSD-18-msd-canon-en.tbl")
    ssj = [each for path in sorted(data().glob("ud/*.conllu")) for each in read_gold(path).sentences]
    print("Folds, from 0:", *args.folds, end="\n\n")
    print("| Tagger | Word accuracy | Training a fold | Tokens a second: a fold | The UD files |")
    print("|---|---|---|---|---|")
    for name in args.taggers:
        measure(name, [parts[fold] for fold in args.folds], table, in_batches(words_of(ssj)))
    merged_on_ud()
