"""Edge lists and matrices as text, in the ways that people and programs save them."""

import gzip

import pytest
from reading_helpers import edges_of, read, reading

from eigenlens.core import InputError
from eigenlens.core.readers import ReadOptions, preview, table
from eigenlens.core.readers.formats import delimited

PATH = {"a-b": 1, "b-c": 1}
WEIGHTED = {"a-b": 0.5, "b-c": 2}
NUMBERED = {"1-2": 0.5, "2-3": 2}
FROM_ZERO = {"0-1": 0.5, "1-2": 2}

SAVED = {
    "excel": ("\ufeffSource,Target\r\na,b\r\nb,c\r\n", PATH),
    "old mac": ("source,target\ra,b\rb,c", PATH),
    "no header": ("a,b\nb,c\na,c\n", {**PATH, "a-c": 1}),
    "no header, two components": ("a,b\nc,d\n", {"a-b": 1, "c-d": 1}),
    "title": ("Calls, by week;;\n\nFROM;TO;Weight\na;b;0,5\n;;\nb;c;2\n", WEIGHTED),
    "title, no header": ("Calls of the week\n\na,b,0.5\nb,c,2\n", WEIGHTED),
    "title that says from and to": ("Calls from A to B\nsource target\na b\nb c\n", PATH),
    "metadata": ("Made:,today\nBy:,us\nwho,whom,calls\na,b,0.5\nb,c,2\n", WEIGHTED),
    "separator hint": ("sep=;\nsource;target;weight\na;b;0.5\nb;c;2\n", WEIGHTED),
    "offset on the sheet": (",,,\n,source,target,weight\n,a,b,0.5\n,b,c,2\n", WEIGHTED),
    "trailing separators": ("source,target,\na,b,\nb,c,\n", PATH),
    "spaces after commas": ('source, target\na, "b"\n b , c\n', PATH),
    "totals": ("source,target,weight\na,b,0.5\nb,c,2\nTotal,,2.5\n", WEIGHTED),
    "footnote": ("a;b;0,5\nb;c;2\n\nSource: a survey\n", WEIGHTED),
    "pandas, nameless": (",0,1\n0,5,6\n1,6,7\n2,7,5\n", {"5-6": 1, "6-7": 1, "5-7": 1}),
    "joined files": ("source,target\na,b\nsource,target\nb,c\n", PATH),
    "bars": ("a|b|0.5\nb|c|2", WEIGHTED),
    "spaces and decimal commas": ("a b 0,5\nb c 2,0\n", WEIGHTED),
    "tabs and spaces": ("1 2\t0.5\n2 3\t2\n", NUMBERED),
    "thousands": ("from;to;n\na;b;1.234,5\nb;c;2 000", {"a-b": 1234.5, "b-c": 2000}),
    "thousands with commas": ('a,b,"1,234.5"\nb,c,2', {"a-b": 1234.5, "b-c": 2}),
    "quoted names": ('from,to\n"North, Upper",b\nb,c\n', {"North, Upper-b": 1, "b-c": 1}),
    "names with spaces": ("New York,Salt Lake\nSalt Lake,El Paso", {
        "New York-Salt Lake": 1, "El Paso-Salt Lake": 1}),
    "codes": ("source,target\n01001,06037\n06037,NA\n", {"01001-06037": 1, "06037-NA": 1}),
    "1 and 01": ("1,01\n01,1.0\n", {"01-1": 1, "01-1.0": 1}),
    "markup": ("source,target\n<b>x</b>,=1+1\n=1+1,a<br>b", {"<b>x</b>-=1+1": 1, "=1+1-a<br>b": 1}),
    "hashtags": ("#a,#b\n#b,#c\n", {"#a-#b": 1, "#b-#c": 1}),
    "nodes called node1": ("node1,node2\nnode2,node3\n", {"node1-node2": 1, "node2-node3": 1}),
    "a node called sink": ("a,source\nsource,sink\n", {"a-source": 1, "sink-source": 1}),
    "unknown names": ("person,friend,calls\na,b,0.5\nb,c,2\n", WEIGHTED),
    "unknown names, weights first": ("calls,person,friend\n0.5,a,b\n2,b,c\n", WEIGHTED),
    "a name that is also a value": ("gene1,gene2,seen\na,b,gene1\nb,c,gene2\n", PATH),
    "numbered names": ("gene1,gene2\na,b\nb,c\n", PATH),
    "unnamed weights": ("source,target\na,b,0.5\nb,c,2\n", WEIGHTED),
    "id as source": ("id,friend,weight\n1,2,0.5\n2,3,2\n", NUMBERED),
    "utf-16": ("from\tto\r\nZürich\tGenève\r\n".encode("utf-16"), {"Genève-Zürich": 1}),
    "western": ("from,to\nZürich,Genève\n".encode("cp1252"), {"Genève-Zürich": 1}),
    "accents typed two ways": ("a,\u00e9\ne\u0301,b\n", {"a-é": 1, "b-é": 1}),
    "snap": (gzip.compress(b"# A graph\n# FromNodeId\tToNodeId\n10\t20\n20\t30\n"), {
        "10-20": 1, "20-30": 1}),
    "comments": ("# by hand\na b 0.5 # weak\n\n% more\nb c 2\n#\n", WEIGHTED),
    "konect": ("% sym weighted\n1  2 0.5\n2  3 2 \n", NUMBERED),
    "konect with times": ("% asym\n1 2 0.5 1200000000\n2 3 2 1200000009\n", NUMBERED),
    "bipartite": ("% bip unweighted\n1 1\n2 1\n", {"left 1-right 1": 1, "left 2-right 1": 1}),
    "cytoscape": ("a pp b\nb pp c\n", PATH),
    "gephi edges": (
        "Id,Source,Target,Type,Label,Weight\n0,a,b,Undirected,,0.5\n1,b,c,Undirected,,2\n",
        WEIGHTED),
    "gephi edges with timeset": (
        "Source,Target,Type,Id,Label,timeset,Weight\na,b,Directed,7,,,0.5\nb,c,Directed,9,,,2.0",
        WEIGHTED),
    "gephi matrix": (";a;b;c\na;0;0.5;0\nb;0.5;0;2.0\nc;0;2.0;0\n", WEIGHTED),
    "matlab edge table": ("EndNodes_1,EndNodes_2,Weight\n1,2,0.5\n2,3,2\n", NUMBERED),
    "matlab ascii": (
        "   1.0000000e+00   2.0000000e+00   5.0000000e-01\n"
        "   2.0000000e+00   3.0000000e+00   2.0000000e+00\n", NUMBERED),
    "write.csv": ('"","from","to","weight"\n"1","a","b",0.5\n"2","b","c",2\n', WEIGHTED),
    "write.csv, V1": ('"","V1","V2"\n"1","a","b"\n"2","b","c"\n', PATH),
    "write.csv, V1 numbers": ('"","V1","V2","V3"\n"1",1,2,0.5\n"2",2,3,2\n', NUMBERED),
    "write.csv2": ('"";"from";"to";"w"\n"1";"a";"b";0,5\n"2";"b";"c";2\n', WEIGHTED),
    "write.csv, round ids": ('"from","to"\n99999,1e+05\n100000,7\n', {
        "100000-99999": 1, "100000-7": 1}),
    "write.table": ('"from" "to" "weight"\n"1" "a" "b" 0.5\n"2" "b" "c" 2\n', WEIGHTED),
    "write.table, numbers": ('"from" "to"\n"1" 7 8\n"2" 8 9\n', {"7-8": 1, "8-9": 1}),
    "write.table, no quotes": ("V1\tV2\n1\t7\t8\n2\t8\t9\n", {"7-8": 1, "8-9": 1}),
    "write.table, no header": ('"1" "a" "b" 0.5\n"2" "b" "c" 2\n', WEIGHTED),
    "write.table, matrix": ('"a" "b" "c"\n"a" 0 0.5 0\n"b" 0.5 0 2\n"c" 0 2 0\n', WEIGHTED),
    "write.table, V matrix": ('"V1" "V2" "V3"\n"1" 0 0.5 0\n"2" 0.5 0 2\n"3" 0 2 0\n', NUMBERED),
    "write.csv, X names": ('"","X1","X2","X3"\n"1",0,0.5,0\n"2",0.5,0,2\n"3",0,2,0\n', NUMBERED),
    "write.csv, NA diagonal": (",a,b,c\na,NA,0.5,0\nb,0.5,NA,2\nc,0,2,NA\n", WEIGHTED),
    "R, logical": (",a,b,c\na,FALSE,TRUE,FALSE\nb,TRUE,FALSE,TRUE\nc,FALSE,TRUE,FALSE", PATH),
    "matrix": (",a,b,c\na,0,1,0\nb,1,0,1\nc,0,1,0\n", PATH),
    "matrix, named corner": ("name,a,b,c\na,,0.5,\nb,0.5,,2\nc,,2,\n", WEIGHTED),
    "matrix, other order": (",c,a,b\na,0,0,0.5\nb,2,0.5,0\nc,0,0,2\n", WEIGHTED),
    "matrix, only columns named": ("a,b,c\n0,0.5,0\n0.5,0,2\n0,2,0\n", WEIGHTED),
    "matrix, only rows named": ("a,0,0.5,0\nb,0.5,0,2\nc,0,2,0\n", WEIGHTED),
    "matrix, bare": ("0 0.5 0\n0.5 0 2\n0 2 0\n", NUMBERED),
    "matrix, blank diagonal": (",0.5,0\n0.5,,2\n0,2,\n", NUMBERED),
    "matrix, upper triangle": (",a,b,c\na,,0.5,0\nb,,,2\nc,,,\n", WEIGHTED),
    "matrix, pivot table": (
        "Row Labels,a,b,c,Grand Total\na,,0.5,,0.5\nb,0.5,,2,2.5\nc,,2,,2\nGrand Total,0.5,2.5,2,5",
        WEIGHTED),
    "matrix, pandas without index": ("0,1,2\n0,0.5,0\n0.5,0,2\n0,2,0\n", FROM_ZERO),
}  # fmt: skip


@pytest.mark.parametrize(("content", "expected"), SAVED.values(), ids=SAVED)
def test_saved_forms(content, expected):
    result = reading(content)
    assert edges_of(result.graph) == expected
    assert edges_of(read(content, **result.options.model_dump())) == expected


@pytest.mark.parametrize(
    ("content", "expected", "note"),
    [
        ("1 2 4\n2 1 4\n2 3 1\n3 2 1\n", {"1-2": 4, "2-3": 1}, "taken as given"),
        ("origin,destination,count\na,b,3\nb,a,1\nb,c,2", {"a-b": 4, "b-c": 2},
         "directed, and the two directions were added"),
        ("a b 2\nb a 2\nb c 1\n", {"a-b": 4, "b-c": 1}, "directions were added"),
        ("a b\nb a\na b\nb c\n", PATH, "2 repeated edges were merged"),
        ("a b 1\na b 2\nb c 1\n", {"a-b": 3, "b-c": 1}, "1 repeated edge was merged by adding"),
        ("a b 1\nb c 0\n", {"a-b": 1}, "1 isolated node (c)"),
        ("a a 3\na b 1\n", {"a-a": 3, "a-b": 1}, "1 self-loop was kept"),
        ("a,b\nB,a\n", {"a-b": 1, "B-a": 1}, "'b' and 'B' were read as two nodes"),
        ("a,b\nb,NA\n", {"a-b": 1, "NA-b": 1}, "'NA' was read as a node"),
    ],
)  # fmt: skip
def test_what_was_done_is_noted(content, expected, note):
    graph = read(content)
    assert edges_of(graph) == expected
    assert note in " ".join(graph.notes)


def test_self_loops_can_be_dropped():
    assert edges_of(read("a a\na b\n", self_loops="drop")) == {"a-b": 1}


def test_a_file_read_in_many_blocks(monkeypatch):
    monkeypatch.setattr(delimited, "BLOCK_CELLS", 1)
    monkeypatch.setattr(table, "MERGE_TEXTS", 1)
    rows = [(f"a{i % 97}", f"b{i}", i + 0.5) for i in range(3000)]
    content = "".join(f"{a},{b},{weight}\n" for a, b, weight in rows)
    assert edges_of(read(content)) == {f"{a}-{b}": weight for a, b, weight in rows}
    with pytest.raises(InputError, match="line 3001 has a negative"):
        read(content + "a,b,-1\n")


def test_node_order():
    assert read("10 9\n9 2\n").ids == ("2", "9", "10")
    assert read("z y\ny a\n").ids == ("z", "y", "a")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("source,target,weight\na,b,1\nb,c,-2\n", "line 3 has a negative weight"),
        ("source,target,weight\na,b,1\nb,c,high\n", "the weight on line 3 is not a number"),
        ("# note\n\nsource,target,weight\na,b,inf\n", "the weight on line 4 is not a number"),
        ('from,to,weight\n"a\nb",c,1\nc,d,1_0\n', "the weight on line 4 is not a number"),
        ("a b 1\nb c\nc d 2\n", "line 2 has no weight"),
        ("source,target\na,b\nc\n", "line 3 has no target"),
        ("source,target,weight\n,b,1\n,c,2\n", "line 2 has no source"),
        ('source,target\na,b\n"c,d\ne,f\n', "line 3 opens a quote"),
        ("a,b\n" * 99 + "a,b,c\n", "line 100 has more columns"),
        ("a,b\n" * 99 + "a,b,c,d\n", "line 100 has more columns"),
        ("source,target\nb,c\nNorth, Upper,b\n", "line 3 has more cells than the header"),
        ("source,target,weight\na,b,0,5\na,c,1,5\n", "line 2 has more cells than the header"),
        ("Boston Denver\nNew York Boston\nDenver Boston\n", "line 2 has more than two names"),
        ("source,target,weight\na,b,0,5\nb,c,1,5\n", "line 2 has a cell more than the header"),
        ("0 1 0 1\n1 0 1 0\n0 1 0 1\n", "unclear what the table holds"),
        ("source,target\n", "the file has no edges"),
        ("", "the file has no edges"),
        ("a b 1e308\nb a 1e308\n", "too large"),
        ("New York b {}\nb c {}\n", "line 1 is not two names"),
        (",a,b,c\na,0,1,0\nb,1,0,1\n", "unclear what the table holds"),
        ("NaN,1.5,0,2\n1.5,0,7,0\n0,7,0,x\n2,0,3,0\n", "unclear|line 3"),
        ('{"nodes": []}', "it is JSON"),
    ],
)
def test_faults_name_the_file_the_line_and_the_cause(content, message):
    with pytest.raises(InputError, match=f"^graph.csv: .*({message})"):
        read(content, "/srv/private/graph.csv")


@pytest.mark.parametrize(
    ("content", "option", "value", "expected"),
    [
        ("person,friend\na,b\nb,c\n", "header", "yes", PATH),
        ("4 4\n1 2\n2 3\n3 4\n4 1\n", "header", "yes", {"1-2": 1, "2-3": 1, "3-4": 1, "1-4": 1}),
        ("3 3 2\n1 2 0.5\n2 3 2\n", "header", "yes", NUMBERED),
        ("a;b;1.500\nb;c;2\n", "decimal", "comma", {"a-b": 1500, "b-c": 2}),
        ('a,b,"1,500"\nb,c,2\n', "decimal", "point", {"a-b": 1500, "b-c": 2}),
        ("a,b\n#a,c\nb,c\n", "comments", "yes", PATH),
        ("from to\n1 7 8\n2 8 9\n", "row_names", "yes", {"7-8": 1, "8-9": 1}),
        ("My graph\n1 2 0.5\n2 3 2\n", "row_names", "no", NUMBERED),
        ("from,to,km,trips\na,b,9,0.5\nb,c,7,2\n", "weight_column", "trips", WEIGHTED),
        ("a b 1082040961\nb c 1082155839\n", "weight_column", "none", PATH),
        ("0 1 0\n0 0 1\n0 0 0\n", "kind", "matrix", {"1-2": 1, "2-3": 1}),
        ("1.1 1.2\n1.2 1.3\n1.3 1.1\n1.1 1.2\n", "kind", "edges",
         {"1.1-1.2": 1, "1.2-1.3": 1, "1.1-1.3": 1}),
        ("source,b,c\na,0.5,0\nb,0,2\n", "kind", "matrix", WEIGHTED),
        ("from,to\nア,亜\n".encode("cp932"), "encoding", "cp932", {"ア-亜": 1}),
    ],
)  # fmt: skip
def test_an_ambiguous_file_names_the_option_that_settles_it(content, option, value, expected):
    data = content if isinstance(content, bytes) else content.encode()
    if option != "encoding":
        with pytest.raises(InputError) as refused:
            read(data)
        assert refused.value.setting == option
        assert expected in [edges_of(read(data, **r.options)) for r in refused.value.readings]
    assert value in preview(data, "graph.txt").choices[option]
    assert edges_of(read(data, **{option: value})) == expected


def test_roles_are_reported_and_can_be_corrected():
    content = "from,to,via,count\na,b,x,1\nb,c,y,2\n"
    result = reading(content)
    options = result.options
    assert (options.kind, options.header, options.separator) == ("edges", "yes", "comma")
    assert (options.source_column, options.weight_column) == ("from", "count")
    assert result.choices["weight_column"] == ("from", "to", "via", "count", "none")
    assert result.edge_table.rows == (("a", "b", "x", "1"), ("b", "c", "y", "2"))
    assert edges_of(read(content, target_column="3", weight_column="none")) == {"a-x": 1, "b-y": 1}
    with pytest.raises(InputError, match="there is no column 'cost'"):
        read(content, weight_column="cost")


def test_a_preview_survives_a_failed_reading():
    shown = preview(b"from,to,weight\na,b,high\n", "graph.csv")
    assert shown.edge_table.columns == ("from", "to", "weight")
    assert "none" in shown.choices["weight_column"]
    assert "line 2" in str(shown.problem)
    assert preview(b"a,b\n", "graph.csv", ReadOptions(header="no")).problem is None


def test_a_preview_counts_the_columns_that_it_leaves_out():
    shown = preview((b"1," * 49 + b"1\n") * 50, "matrix.csv").edge_table
    assert (shown.row_count, shown.column_count) == (50, 50) and len(shown.columns) < 50
