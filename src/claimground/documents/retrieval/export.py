"""The graph for other tools: GraphML, or the CSV files that `neo4j-admin` imports."""

import csv
import io
import re
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

from claimground.documents.store.reader import Reader
from claimground.documents.store.records import GUESS
from claimground.errors import InputError
from claimground.files import writing

Fields = dict[str, str | int | float | bool | None]

_NODE_TYPES = {
    **dict.fromkeys(
        ["name", "aliases", "title", "date", "page_label", "headings", "text"], "string"
    ),
    "page": "int",
}
_EDGE_TYPES = {
    "certainty": "double",
    "predicate": "string",
    "causal": "boolean",
    "quote": "string",
    "passage": "string",
}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def export(store: Reader, target: Path, form: str) -> None:
    nodes, edges = _elements(store)
    if form == "graphml":
        _write_graphml(target, nodes, edges)
    elif form == "neo4j":
        try:
            target.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"cannot make the folder {target}: {error.strerror}") from None
        _write_csv(target / "nodes.csv", {"id": "id:ID", "kind": ":LABEL"}, _NODE_TYPES, nodes)
        ends = {"source": ":START_ID", "target": ":END_ID", "kind": ":TYPE"}
        _write_csv(target / "relationships.csv", ends, _EDGE_TYPES, edges)
    else:
        raise InputError(f"the graph exports as graphml or neo4j, not {form}")


def _elements(store: Reader) -> tuple[list[Fields], list[Fields]]:
    lexicon, documents = store.lexicon(), store.passage_documents()
    mentions = store.mentions_in(documents)
    aliases = defaultdict(set)
    guessed = {each.entity for each in mentions if each.certainty <= GUESS}
    for alias in lexicon.aliases:
        if alias.certainty > GUESS or alias.entity in guessed:
            aliases[alias.entity].add(alias.name)
    nodes: list[Fields] = [
        {
            "id": f"d{number}",
            "kind": "Document",
            "name": each.document,
            "title": each.title,
            "date": each.date,
        }
        for number, each in store.documents().items()
    ]
    nodes += [
        {
            "id": f"p{number}",
            "kind": "Passage",
            "text": each.text,
            "page": each.page,
            "page_label": each.page_label,
            "headings": " > ".join(each.headings),
        }
        for number, each in store.passages(documents).items()
    ]
    nodes += [
        {
            "id": f"e{number}",
            "kind": "Entity",
            "name": name,
            "aliases": "; ".join(sorted(aliases[number] - {name})),
        }
        for number, name, _, _ in sorted(lexicon.entities)
    ]
    edges: list[Fields] = [
        {"source": f"p{passage}", "target": f"d{document}", "kind": "PART_OF"}
        for passage, document in documents.items()
    ]
    edges += [
        {
            "source": f"p{each.passage}",
            "target": f"e{each.entity}",
            "kind": "ABOUT" if each.is_subject else "MENTIONS",
            "certainty": round(each.certainty, 2),
        }
        for each in mentions
    ]
    edges += [
        {
            "source": f"e{each.subject}",
            "target": f"e{each.object}",
            "kind": re.sub(r"\W+", "_", each.predicate).strip("_").upper() or "RELATES_TO",
            "predicate": each.predicate,
            "causal": bool(each.is_causal),
            "quote": each.quote,
            "passage": f"p{each.passage}",
        }
        for each in store.links(documents)
    ]
    return nodes, edges


def _written(value: object) -> str:
    text = "" if value is None else str(value)
    return text.lower() if isinstance(value, bool) else _NOT_XML.sub("", text)


def _write_graphml(target: Path, nodes: list[Fields], edges: list[Fields]) -> None:
    add = ElementTree.SubElement
    root = ElementTree.Element("graphml", xmlns="http://graphml.graphdrawing.org/xmlns")
    graph = ElementTree.Element("graph", edgedefault="directed")
    for tag, ends, types, elements in (
        ("node", ["id"], {"kind": "string", **_NODE_TYPES}, nodes),
        ("edge", ["source", "target"], {"kind": "string", **_EDGE_TYPES}, edges),
    ):
        for name, kind in types.items():
            add(
                root,
                "key",
                {"id": f"{tag}_{name}", "for": tag, "attr.name": name, "attr.type": kind},
            )
        for fields in elements:
            element = add(graph, tag, {end: str(fields[end]) for end in ends})
            for name in types:
                if value := _written(fields.get(name)):
                    add(element, "data", key=f"{tag}_{name}").text = value
    root.append(graph)
    ElementTree.indent(root)
    with writing(target) as stream:
        stream.write(ElementTree.tostring(root, "utf-8", xml_declaration=True) + b"\n")


def _write_csv(
    target: Path, ends: dict[str, str], types: dict[str, str], rows: list[Fields]
) -> None:
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow([*ends.values(), *(f"{name}:{kind}" for name, kind in types.items())])
    for fields in rows:
        # neo4j-admin wants a record to a line. A spreadsheet would run a cell that starts with =.
        cells = (" ".join(_written(fields.get(name)).split()) for name in (*ends, *types))
        writer.writerow(re.sub(r"^(?=[-=+@])", " ", cell) for cell in cells)
    with writing(target) as stream:
        stream.write(table.getvalue().encode())
