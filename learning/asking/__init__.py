"""The function of `metatag ask`, and its questions on gold tags, which need the learners."""
