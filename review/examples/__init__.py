"""The examples that rules carry: run them, and write a token of a corpus as one."""
