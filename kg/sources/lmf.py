"""WN-LMF wordnets, such as Open English WordNet: an entry for each synset.

Only the `wn` library's file reader is used, so its database in the user's home is never made.
"""

import re
import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from wn import constants, lmf

from kg.errors import InputError
from kg.formats.files import open_text
from kg.formats.xml import check_limits
from kg.records import Entry, Sense, Source, Word
from kg.sources import Request, language_code
from kg.sources.listing import Ranks, pos_named, tidy
from kg.sources.relations import OneWay

MAX_BYTES = 512 << 20  # `wn` holds the whole file; Open English WordNet is a fifth of this

# The names that WordNet 3.0's relations have in the graph. Any other keeps its own, in capitals.
_TYPES = {
    "hypernym": "HYPERNYM",
    "instance_hypernym": "INSTANCE_HYPERNYM",
    "holo_member": "MEMBER_HOLONYM",
    "holo_part": "PART_HOLONYM",
    "holo_substance": "SUBSTANCE_HOLONYM",
    "domain_topic": "TOPIC_DOMAIN",
    "domain_region": "REGION_DOMAIN",
    "exemplifies": "USAGE_DOMAIN",
    "entails": "ENTAILMENT",
    "causes": "CAUSE",
    "similar": "SIMILAR_TO",
    "also": "ALSO_SEE",
}
_KNOWN = constants.SYNSET_RELATIONS | constants.SENSE_RELATIONS | constants.SENSE_SYNSET_RELATIONS


def read(request: Request) -> tuple[Source, Iterator[Entry]]:
    lexicons = _load(request.path)
    language = request.source.language or language_code(lexicons[0]["language"])
    chosen = [lexicon for lexicon in lexicons if language_code(lexicon["language"]) == language]
    if not chosen or not language:
        has = ", ".join(sorted({lexicon["language"] for lexicon in lexicons}))
        raise InputError(f"{request.path} has no lexicon in {language!r}, only in {has}; correct --language")
    request.skipped["lexicons in another language (choose one with --language)"] += len(lexicons) - len(
        chosen
    )
    first = chosen[0]
    source = replace(
        request.source,
        name=first["label"],
        version=first["version"],
        licence=first["license"],
        url=first.get("url", ""),
        language=language,
    )
    return source, _entries(chosen, request.skipped)


def _load(path: Path) -> list[Any]:
    """`wn` wants a plain UTF-8 file whose first two lines are spelt its way, so it is given such a copy."""
    with TemporaryDirectory() as folder, open_text(path, max_bytes=MAX_BYTES, max_line=None) as stream:
        head = stream.read(1 << 16)
        prolog, root, rest = head.partition("<LexicalResource")
        if not root:
            raise InputError(
                f"{path} has no <LexicalResource>; give a WN-LMF file, unpacked from any archive"
            )
        if "<!ENTITY" in prolog:
            raise InputError(f"{path} declares entities, which WN-LMF does not allow; write their text out")
        declared = re.search(r"WN-LMF-(\d\.\d)", prolog)
        version = declared[1] if declared else max(lmf.SUPPORTED_VERSIONS)
        copy = Path(folder, "wordnet.xml")
        with copy.open("w", encoding="utf-8", newline="") as file:
            schema = f"https://globalwordnet.github.io/schemas/WN-LMF-{version}.dtd"
            file.write(
                f'<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM "{schema}">'
            )
            file.write("\n" * max(1, prolog.count("\n") - 1) + root + rest)
            shutil.copyfileobj(stream, file)
        check_limits(path, "LexicalEntry", "Synset", "SyntacticBehaviour")
        try:
            lexicons = lmf.load(copy, progress_handler=None)["lexicons"]
        except (lmf.LMFError, AssertionError, KeyError, ValueError) as error:  # `wn` validates with assert
            problem = str(error.__cause__ or error) or "a required attribute or element is missing"
            raise InputError(f"{path} is not valid WN-LMF {version} ({problem}); mend the file") from error
    if not (whole := [lexicon for lexicon in lexicons if "extends" not in lexicon]):
        raise InputError(f"{path} has no <Lexicon>; an extension cannot be loaded alone")
    return whole


def _entries(lexicons: list[Any], skipped: Counter[str]) -> Iterator[Entry]:
    words: dict[str, dict[str, Word]] = defaultdict(dict)
    examples: dict[str, list[Any]] = defaultdict(list)
    ranks = Ranks()
    senses = []
    for entry in (entry for lexicon in lexicons for entry in lexicon.get("entries", ())):
        pos, forms = pos_named(entry["lemma"]["partOfSpeech"]), [entry["lemma"]["writtenForm"]]
        inflections = [form["writtenForm"] for form in entry.get("forms", ())]
        for sense in sorted(entry.get("senses", ()), key=lambda sense: sense.get("n") or 0):
            senses.append(sense)
            count = sum(count["value"] for count in sense.get("counts", ()))
            examples[sense["synset"]] += sense.get("examples", ())
            for word in ranks.words(forms, pos, inflections):
                words[sense["synset"]][sense["id"]] = replace(word, count=count, key=sense["id"])

    every_synset = [synset for lexicon in lexicons for synset in lexicon.get("synsets", ())]
    synsets = [synset for synset in every_synset if synset["id"] in words]
    skipped["synsets with no word"] += len(every_synset) - len(synsets)
    relations, one_way = _relations(synsets, senses, skipped), OneWay()
    for synset in synsets:
        synset_id = synset["id"]
        members = {member: at for at, member in enumerate(synset.get("members") or ())}
        listed = sorted(words[synset_id].values(), key=lambda word: members.get(word.key, len(members)))
        definitions = _texts(synset.get("definitions", ())) or (", ".join(word.form for word in listed),)
        sense = Sense(
            pos_named(synset.get("partOfSpeech", "")),
            definitions[0],
            tuple(listed),
            synset_id,
            examples=_texts([*synset.get("examples", ()), *examples[synset_id]]),
            relations=one_way.keep(synset_id, relations[synset_id]),
            category=synset.get("lexfile") or (synset.get("meta") or {}).get("subject"),
            ili=synset["ili"] if re.fullmatch(r"i\d+", synset["ili"]) else None,
        )
        yield Entry(synset_id, (sense,))


def _texts(elements: Any) -> tuple[str, ...]:
    texts = (tidy(element["text"]) for element in elements)
    return tuple(filter(None, (re.sub(r'^"([^"]*)"$', r"\1", text) for text in texts)))


def _relations(
    synsets: list[Any], senses: list[Any], skipped: Counter[str]
) -> dict[str, list[tuple[str, str]]]:
    """Relations between words count as relations between their synsets. Inverses are turned round."""
    synset_of = {synset["id"]: synset["id"] for synset in synsets}
    synset_of |= {sense["id"]: sense["synset"] for sense in senses if sense["synset"] in synset_of}
    found = defaultdict(list)
    for holder in synsets + senses:
        for relation in holder.get("relations", ()):
            name, start, end = (
                relation["relType"],
                synset_of.get(holder["id"]),
                synset_of.get(relation["target"]),
            )
            if name not in _KNOWN or not start or not end:
                skipped["relations of an unknown type, or to a synset that is not loaded"] += 1
                continue
            inverse = constants.REVERSE_RELATIONS.get(name)
            if inverse and (inverse not in _TYPES, inverse, end) < (name not in _TYPES, name, start):
                name, start, end = inverse, end, start
            found[start].append((_TYPES.get(name, name.upper()), end))
    return found
