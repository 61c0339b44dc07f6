"""Learn whose tag or lemma to take."""
