"""Write a corpus in each format that we read."""

import json
from itertools import accumulate

from discourse_core.corpora.hit import CODES
from discourse_core.document import Span


def write(path, text, encoding="utf-8", newline="\n"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding, newline=newline)
    return path


def span_list(spans, dots=".."):
    return ";".join(f"{start}{dots}{end}" for start, end in spans)


def annotator_line(kind, sense, arg1, arg2, connective=()):
    fields = [""] * 34
    fields[0], fields[1], fields[8] = kind, span_list(connective), sense
    fields[14], fields[20] = span_list(arg1), span_list(arg2)
    return "|".join(fields) + "\n"


def write_annotator(corpus, folder, **how):
    for name, document in corpus.documents.items():
        write(folder / "raw" / f"{name}.txt", document.text, **how)
        lines = (
            annotator_line(r.type, r.sense, r.arg1, r.arg2, r.connective)
            for r in corpus.relations[name]
        )
        write(folder / "gold" / f"{name}.txt", "".join(lines), **how)
    return folder


def write_gum(corpus, folder):
    listing = (
        f"## {s.replace('blind', 'test2')}\n" + "".join(f"  * {n}\n" for n in names)
        for s, names in corpus.splits.items()
    )
    write(folder / "splits.md", "".join(listing))
    for name, d in corpus.documents.items():
        blocks = []
        for number, sentence in enumerate(d.sentences):
            opens = number == 0 or d.paragraphs[number] != d.paragraphs[number - 1]
            rows = [
                f"{i - sentence.start + 1}\t{d.words[i]}\t_\t_\t{d.tags[i]}\t_\t"
                f"{max(d.heads[i] - sentence.start + 1, 0)}\t{d.dependencies[i]}\t_\tDiscourse=GOLD"
                for i in sentence
            ]
            block = "\n".join([f"# text = {d.quote(d.spans(sentence))}", *rows])
            blocks.append(f"# newpar\n{block}" if opens else block)
        write(folder / "dep" / f"{name}.conllu", "\n\n".join(blocks) + "\n\n")
        write(folder / "const" / f"{name}.ptb", "\n\n".join(d.brackets))
        write(folder / "rst/gdtb/pdtb/raw/00" / name, " ".join(d.words))
        starts = [0, *accumulate(len(word) + 1 for word in d.words)]
        lines = ""
        for r in corpus.relations[name]:
            runs = (
                [d.indices([span]) for span in spans] for spans in (r.arg1, r.arg2, r.connective)
            )
            moved = (
                [Span(starts[run[0]], starts[run[-1] + 1] - 1) for run in each] for each in runs
            )
            lines += annotator_line(r.type, r.sense, *moved)
        write(folder / "rst/gdtb/pdtb/gold/00" / name, lines)
    return folder


def write_conll(corpus, folder, files=("parses.json", "relations.json")):
    for split, names in corpus.splits.items():
        parses, lines = {}, []
        for name in names:
            d = corpus.documents[name]
            write(folder / f"en.{split}" / "raw" / name, d.text)
            parses[name] = {
                "sentences": [_sentence(d, number) for number in range(len(d.sentences))]
            }
            for r in corpus.relations[name]:
                parts = {"Arg1": r.arg1, "Arg2": r.arg2, "Connective": r.connective}
                row = {"DocID": name, "Type": r.type, "Sense": r.senses}
                lines.append(
                    json.dumps(row | {key: _part(d, spans) for key, spans in parts.items()})
                )
        write(folder / f"en.{split}" / files[0], json.dumps(parses))
        write(folder / f"en.{split}" / files[1], "\n".join(lines) + "\n")
    return folder


def _sentence(d, number):
    tokens = d.sentences[number]

    def word(i):
        return "ROOT-0" if i < 0 else f"{d.words[i]}-{i - tokens.start + 1}"

    return {
        "parsetree": d.brackets[number],
        "dependencies": [[d.dependencies[i], word(d.heads[i]), word(i)] for i in tokens],
        "words": [
            [
                d.words[i],
                {
                    "CharacterOffsetBegin": d.tokens[i].start,
                    "CharacterOffsetEnd": d.tokens[i].end,
                    "PartOfSpeech": d.tags[i],
                },
            ]
            for i in tokens
        ],
    }


def _part(d, spans):
    tokens = [
        [*d.tokens[i], i, d.sentence_of[i], i - d.sentences[d.sentence_of[i]].start]
        for i in d.indices(spans)
    ]
    return {
        "CharacterSpanList": spans,
        "RawText": " ".join(d.text[a:b] for a, b in spans),
        "TokenList": tokens,
    }


HIT_CODES = {
    "Reason": "2-1-2", "Result": "2-1-1", "Arg2-as-cond": "2-5-1-1", "Precedence": "1-2-1",
    "Succession": "1-2-2", "Synchronous": "1-1", "Arg2-as-denier": "3-3-1", "Contrast": "3-1-2",
    "Conjunction": "4-5", "Arg2-as-progr": "4-2", "Arg2-as-instance": "4-3-2-2",
}  # fmt: skip


def write_hit(corpus, folder):
    for name, d in corpus.documents.items():
        text = ""
        for r in corpus.relations[name]:
            code = HIT_CODES[r.sense.split(".")[-1]]
            text += f"{'-' * 50}\n____{r.type}____\nSource: {d.quote(r.arg1)}\n{d.quote(r.arg2)}\n"
            for title, spans in ("Connective", r.connective), ("Arg1", r.arg1), ("Arg2", r.arg2):
                content = ";".join(d.text[a:b] for a, b in spans) or "NULL"
                text += f"____{title}____\nSpan:{span_list(spans, '...') or r.arg2[0].start}\nContent:{content}\n"
            text += f"____Sense____\nRelNO:{code}\nContent:{CODES[code][0]}\n____Annotation____\nAll:x\n"
        for suffix, content in (".txt", d.text), (".p3", text), (".p1", ""):
            write(folder / "TXT" / f"bn#{name}{suffix}", content, "gb18030", "\r\n")
    return folder
