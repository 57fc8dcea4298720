"""A made-up set in MuSiQue's layout."""

import json

import pytest

# The id, the title, the text and its triples. The last has none, and so is not in the corpus.
PASSAGES = [
    ("mill", "Quill Mill", "Quill Mill was built by Oda Brenn.", "Quill Mill|built by|Oda Brenn"),
    ("oda", "Oda Brenn", "Oda Brenn was born in Tarnwick.", "Oda Brenn|born in|Tarnwick"),
    ("ferry", "Vesk Ferry", "The Vesk Ferry crosses Lake Ombra.", "Vesk Ferry|crosses|Lake Ombra"),
    ("lake", "Lake Ombra", "Lake Ombra is 41 metres deep.", "Lake Ombra|has depth|41 metres"),
    ("tea", "Fizzwort", "Fizzwort is a herb of dry slopes.", "Fizzwort|grows on|dry slopes"),
    ("bell", "Harl Bell", "The Harl Bell hangs in a tower.", "Harl Bell|is in|tower"),
    ("bare", "Nowhere", "Nothing was extracted from this.", None),
]
QUESTIONS = [
    ("Where was the builder of Quill Mill born?", "Tarnwick", "train", ["mill", "oda"]),
    ("How deep is Lake Ombra?", "41 metres", "train", ["ferry", "lake"]),
    ("What was extracted?", "nothing", "dev", ["bare"]),
]


def write_lines(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return path


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    passages = ({"_id": id, "title": title, "text": text} for id, title, text, _ in PASSAGES)
    triples = ({"_id": id, "triples": [each.split("|")]} for id, *_, each in PASSAGES if each)
    questions = (
        {"_id": str(at), "text": text, "metadata": {"answers": [answer], "source_split": split}}
        for at, (text, answer, split, _) in enumerate(QUESTIONS)
    )
    write_lines(folder / "corpus.jsonl", passages)
    write_lines(folder / "openie.jsonl", triples)
    write_lines(folder / "queries.jsonl", questions)
    labels = [f"{at}\t{id}\t1\n" for at, (*_, ids) in enumerate(QUESTIONS) for id in ids]
    (folder / "qrels").mkdir()
    (folder / "qrels/dev.tsv").write_text("query-id\tcorpus-id\tscore\n" + "".join(labels))
    return folder
