"""The base taggers beside NLTK's, on chosen standard folds of jos100k. Times are CPU seconds."""

import gc
import os
from argparse import ArgumentParser
from itertools import chain
from pathlib import Path
from time import process_time

from nltk.tag import AffixTagger, BrillTaggerTrainer, DefaultTagger, UnigramTagger, brill, tnt

from metatag.learning.taggers.brill import MAX_RULES, Brill
from metatag.learning.taggers.gold import read_gold, splits, words_of
from metatag.learning.taggers.hmm import Hmm
from metatag.runtime.tagset import read_table


def guesser(sentences):
    return AffixTagger(sentences, affix_length=-3, min_stem_length=1, backoff=DefaultTagger("Ncmsn"))


def nltk_tnt(sentences):
    tagger = tnt.TnT()
    tagger.train(sentences)
    return tagger


def nltk_brill(sentences):
    first = UnigramTagger(sentences, backoff=guesser(sentences))
    return BrillTaggerTrainer(first, brill.fntbl37(), deterministic=True).train(sentences, MAX_RULES)


TRAINERS = {"hmm": Hmm.train, "brill": Brill.train, "nltk-tnt": nltk_tnt, "nltk-brill": nltk_brill}


def measure(name, parts, table):
    training = tagging = tokens = 0
    right = []
    for rest, held_out in parts:
        words, start = words_of(held_out), process_time()
        tagger = TRAINERS[name](rest)
        training += process_time() - start
        # Otherwise whichever tagger is unlucky pays for collecting what training left.
        gc.collect()
        trained = process_time()
        is_ours = isinstance(tagger, Hmm | Brill)
        said = tagger.tag(words) if is_ours else tagger.tag_sents(words)
        tagging += process_time() - trained
        tags = [each if is_ours else each[1] for each in chain(*said)]
        tokens += len(tags)
        right += [tag == gold for tag, (_, gold) in zip(tags, chain(*held_out)) if gold in table.tags]
    accuracy = f"{100 * sum(right) / len(right):.2f} % of {len(right):,} words"
    print(f"{name:11}{accuracy}; trains in {training:.2f} s; {tokens / tagging:,.0f} tokens/s", flush=True)


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int, nargs="+", choices=range(10), default=[9])
    parser.add_argument("--taggers", nargs="+", choices=TRAINERS, default=list(TRAINERS))
    args = parser.parse_args()
    jos = Path(os.environ["METATAG_DATA"], "jos")
    parts = list(splits(read_gold(jos / "jos100k-en.tg3").sentences, 10))
    print("folds, from 0:", *args.folds)
    for name in args.taggers:
        measure(name, [parts[fold] for fold in args.folds], read_table(jos / "josMSD-18-msd-canon-en.tbl"))
