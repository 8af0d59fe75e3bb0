"""Telling a file's format from its content, since names are often wrong."""

import re

from ...errors import InputError
from ..contents import Content, Edges, Numbers, Sheets
from ..options import AUTO, Decisions
from . import annotated, arrays, exported, graph_files, roll_calls, xml_graphs
from .delimited import read_text
from .unpacking import archive, decoded, unpacked
from .workbooks import read_workbook

STATA = "a Stata file. Save it as CSV, or load what pandas.read_stata gives"
NOT_READ = {
    b"\xd0\xcf\x11\xe0": "an old or encrypted Excel file. Save it as xlsx or CSV",
    b"\x80\x04\x95": "a pickle, which could run code. Save it as npz, GraphML or CSV",
    b"\x80\x05\x95": "a pickle, which could run code. Save it as npz, GraphML or CSV",
    b"<stata_dta>": STATA,
    **{bytes([version, order, 1]): STATA for version in range(102, 116) for order in (1, 2)},
    b"$FL2": "an SPSS file. Save it as CSV, or load what pandas.read_spss gives",
    b"X\n\0\0\0": "an R data file. Save it with write.csv",
    b"RDX2\nX": "an R data file. Save it with write.csv",
    b"RDX3\nX": "an R data file. Save it with write.csv",
    b"PAR1": "a Parquet file. Save it as CSV",
    b"%PDF": "a PDF, not a graph",
    b"\x89PNG": "an image, not a graph",
    b"BZh91AY": "packed with bzip2. Unpack it, or use gzip",
    b"\xfd7zXZ": "packed with xz. Unpack it, or use gzip",
}
# Cytoscape's SIF is known by its usual kinds of interaction, pp and pd.
_SIF = r"(?:\S+\n)*+(?:\S+[ \t](?:pp|pd)[ \t].+\n){2}"
# The comments and the lines of credit that may come before a GML or Pajek file's first keyword.
_START = r"(?:\s*+(?:[#%]|Creator\b|Version\b).*+){0,1000}\s*+"


def file_content(data: bytes, name: str, decisions: Decisions, for_nodes: bool = False) -> Content:
    """What a file holds. With `for_nodes`, a workbook gives its sheet of nodes."""
    data, name = unpacked(data), name.lower().removesuffix(".gz")
    for start, what in NOT_READ.items():
        if data.startswith(start):
            raise InputError(f"it is {what}.")
    if data.startswith(b"\x89HDF"):
        return annotated.read_h5ad(data)
    if data[257:262] == b"ustar":
        raise InputError("it is a tar archive. Unpack it, and choose the file with the graph.")
    if data.startswith(b"PK\x03\x04"):
        members = archive(data)
        if "[Content_Types].xml" in members.namelist():
            return Sheets(*read_workbook(data, members, decisions, for_nodes))
        if not (stored := arrays.read_arrays(members)):
            raise InputError("it is a zip archive, but neither xlsx nor npz. Unpack it first.")
        if exported.MARK in stored:
            return exported.saved_graph(stored)
        return Numbers(arrays.chosen_matrix(stored, decisions), 0)
    if data.startswith(b"\x93NUMPY"):
        return Numbers(arrays.read_array(data), 0)
    if (data.startswith(b"MATLAB") and b"MAT-file" in data[:30]) or (
        name.endswith(".mat") and b"\0" in data[:4]  # version 4 has no signature
    ):
        return Numbers(arrays.chosen_matrix(arrays.read_matlab(data), decisions), 1)
    return _text_content(decoded(data, decisions), name, decisions)


def _text_content(text: str, name: str, decisions: Decisions) -> Content:
    if re.match(r"\s*%+ ?MatrixMarket", text, re.IGNORECASE):
        matrix = arrays.read_matrix_market(text, decisions)
        return matrix if isinstance(matrix, Edges) else Numbers(matrix, 1)
    if re.match(r"\s*<(\?xml|!|graphml|gexf|html)", text):
        return xml_graphs.read_xml(text, decisions)
    if re.match(_START + r"graph\s*\[", text) or name.endswith(".gml"):
        return graph_files.read_gml(text)
    if re.match(
        _START + r"(?:.*+\s++){0,3}?\*(network|vertices|partition)\b", text[:100_000], re.I
    ):
        return graph_files.read_pajek(text)
    if name.endswith(".adjlist") or re.match(r"#.*\n# GMT ", text):
        return graph_files.read_adjacency_list(text)
    if name.endswith(".sif") or re.match(_SIF, text):
        return graph_files.read_sif(text)
    if re.match(r'\s*\{\s*"', text) and re.search(r'"(links|edges)"\s*:\s*\[', text):
        return graph_files.read_node_link(text, decisions)
    if foreign := _foreign_format(text, name):
        raise InputError(f"it is in the {foreign} format, which is not read. Save it as GraphML.")
    if text.strip() and name.endswith((".mtx", ".graphml", ".gexf", ".xlsx", ".npz", ".npy")):
        raise InputError(f"it does not begin as a .{name.rpartition('.')[2]} file does.")
    if re.match(
        r'\s*(\{\s*"|\[\s*[\[{]|(strict )?(di)?graph\b.{0,80}\{|# Created by Octave)', text
    ):
        raise InputError("it is JSON, DOT or Octave text. Save it as CSV, GraphML or mat.")
    if decisions.given.separator == AUTO and (votes := roll_calls.digit_strings(text)):
        return votes
    table = read_text(text, decisions)
    return Sheets(table)


def _foreign_format(text: str, name: str) -> str | None:
    """The name of the text's format, if it is one that is not read but would pass for a table."""
    if re.match(r"(?:c\b.*\n|\n)*+p +[a-z]+ +\d+ +\d+ *\n", text):
        return "DIMACS"
    if re.match(r"\s*dl[\s,]+(?:n[rcm]?\s*=|n +\d+\s+format|format\s*=)", text, re.IGNORECASE):
        return "UCINET DL"
    # Under each "# node" stand its neighbours, one on a line and perhaps with a weight.
    blocks = re.match(
        r"(?:# \S+\n(?:[^#\s]+(?: [\d.e+-]+)?\n)++){3}", text + "\n" * (len(text) < 999)
    )
    if name.endswith(".lgl") or (blocks and not re.search(r"^\d+ \d+$", blocks[0], re.M)):
        return "LGL"
    # After the numbers of nodes and edges, line i lists the neighbours of node i.
    if size := re.match(r"(?:%.*\n)*+ *(\d{1,9})[ \t]+(\d{1,9})([ \t]+\d+){0,2} *\n", text):
        body = text[size.end() :]
        if body.strip().count("\n") < int(size[1]) <= body.count("\n") + 1:
            listed_twice = len(body.split()) == 2 * int(size[2]) != 2 * int(size[1])
            if listed_twice or name.endswith((".graph", ".metis")):
                return "METIS"
    return None
