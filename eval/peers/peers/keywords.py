"""The keywords that LightRAG would ask an LLM for, taken from the question alone."""

import itertools
import re

_FUNCTION_WORDS = """a about after an and are as at be been before by can did do does during for
    from had has have he her his how in into is it its many much of on or she that the their there
    they this to was were what when where which who whom whose why with"""
FUNCTION_WORDS = frozenset(_FUNCTION_WORDS.split())
# A capitalised word or a number, and those that follow it directly or through a small word.
NAME = re.compile(r"\b[A-Z\d][\w&.-]*(?: (?:(?:of|the|de|la|von|van) )*[A-Z\d][\w&.-]*)*")


def keywords(question: str) -> tuple[list[str], list[str]]:
    """The low level is the names, and the high level the other phrases. Neither is left empty."""
    first, _, rest = question.partition(" ")
    text = re.sub(r"['\u2019]s\b", "", rest if first.lower() in FUNCTION_WORDS else question)
    names = [name.rstrip(".") for name in NAME.findall(text)]
    words = re.findall(r"[\w'-]+|,", NAME.sub(",", text))
    runs = itertools.groupby(words, lambda word: word != "," and word not in FUNCTION_WORDS)
    phrases = [" ".join(run) for is_content, run in runs if is_content]
    return names or phrases or [question], phrases or names or [question]
