import pytest

from cmlang import Error
from cmlang.formats import xmlbif

WHOLE = """<BIF VERSION="0.3"><NETWORK>
<VARIABLE TYPE="nature"><NAME>A</NAME><OUTCOME>né</OUTCOME><OUTCOME>&lt;5</OUTCOME></VARIABLE>
<VARIABLE><NAME> B </NAME><OUTCOME>off</OUTCOME><OUTCOME><![CDATA[on]]></OUTCOME></VARIABLE>
<VARIABLE><NAME>C</NAME><OUTCOME>low</OUTCOME><OUTCOME>high</OUTCOME></VARIABLE>
<DEFINITION><FOR>A</FOR><TABLE>0.5 0.5</TABLE></DEFINITION>
<DEFINITION><FOR>B</FOR><TABLE>0.5 0.5</TABLE></DEFINITION>
<DEFINITION><FOR>C</FOR><GIVEN>A</GIVEN><GIVEN>B</GIVEN>
<TABLE>0.1 0.9 <!-- 1 2 --> 0.2 0.8
0.3 0.7 0.4 0.6</TABLE></DEFINITION>
</NETWORK></BIF>
"""


def read(text, encoding="utf-8"):
    return xmlbif.read_bytes(text.encode(encoding), "m.xml")


def test_the_node_varies_fastest():
    table = read(WHOLE).tables["C"]
    assert table.states == {"A": ("né", "<5"), "B": ("off", "on"), "C": ("low", "high")}
    assert table.values.tolist() == [[[0.1, 0.9], [0.2, 0.8]], [[0.3, 0.7], [0.4, 0.6]]]


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "windows-1250", "UTF-16"])
def test_the_declared_encoding_is_honoured(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>\n{WHOLE}'
    assert read(text, encoding) == read(WHOLE)
    with pytest.raises(Error, match=r"m\.xml:3:1: .*\n.*né"):
        read(text.replace("&lt;5", "né"), encoding)


@pytest.mark.parametrize(
    "text",
    [
        '<!DOCTYPE BIF [<!ELEMENT BIF (NETWORK)*><!ATTLIST VARIABLE TYPE CDATA "nature">]>' + WHOLE,
        '<!DOCTYPE BIF SYSTEM "absent.dtd">' + WHOLE,
        WHOLE.replace("<BIF ", '<BIF xmlns="urn:bif" '),
        WHOLE.replace("OUTCOME", "outcome").replace("BIF", "bif"),
    ],
)
def test_dialects(text):
    assert read(text) == read(WHOLE)


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        ("<!-- 1 2 -->", "<!- 1 ->", 8, "not well-formed XML"),
        ("</NETWORK>", "", 10, "not well-formed XML: mismatched tag"),
        ('"0.3"', '"0.2"', 1, "XMLBIF 0.2"),
        ("BIF", "graphml", 1, "starts with <graphml>"),
        ("nature", "decision", 2, "`A` is a decision node"),
        ("nature", "utility", 2, "`A` is a utility node"),
        ("</NETWORK>", "</NETWORK><NETWORK/>", 10, "a second <NETWORK>"),
        ("<GIVEN>B</GIVEN>", "<GIVN>B</GIVN>", 7, "unexpected <GIVN>"),
        ("<GIVEN>B</GIVEN>", "<GIVEN/>", 7, "lacks the name of a variable"),
        ("<!-- 1 2 -->", "<ROW/>", 8, "unexpected <ROW> in <TABLE>"),
        ("<FOR>B</FOR>", "", 6, "lacks <FOR>"),
        ("<BIF ", '<!DOCTYPE BIF [<!ENTITY a "aaaa">]><BIF ', 1, "an entity of its own, `a`"),
        ("<BIF ", '<!DOCTYPE BIF [<!ENTITY a SYSTEM "a.txt">]><BIF ', 1, "an entity of its own"),
        ('<BIF VERSION="0.3">', '<!DOCTYPE BIF SYSTEM "a.dtd"><BIF>&a;', 1, "an entity of its own"),
        ("<BIF ", '<?xml version="1.0" encoding="nonsense"?><BIF ', 1, "the encoding nonsense"),
        ("<BIF ", '<?xml version="1.0" encoding="Shift_JIS"?><BIF ', 1, "the encoding Shift_JIS"),
    ],
)
def test_errors(old, new, line, cause):
    with pytest.raises(Error) as caught:
        read(WHOLE.replace(old, new))
    assert str(caught.value).startswith(f"m.xml:{line}:")
    assert cause in caught.value.message


def test_a_dtd_may_not_declare_attributes_without_end():
    attributes = " ".join(f'a{number} CDATA "x"' for number in range(1000))
    with pytest.raises(Error, match="more than the limit of 200 attributes"):
        read(f"<!DOCTYPE BIF [<!ATTLIST NAME {attributes}>]>{WHOLE}")
