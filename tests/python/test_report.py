"""What `report` and `compare` write for other programs to read."""

import csv
from pathlib import Path
from xml.etree import ElementTree

from support import edited


def test_names_stay_text(fpmath):
    name = '=1+1,"</script><b>|*\x1b'
    report = edited(fpmath.inputs / "schema1" / "minimal.json", lambda _, rows: rows[0].update(library=name))
    fpmath("report", report, "-o", "x.csv", "-o", "x.md", "-o", "x.html", "--title", "<b>{0}")
    with open("x.csv", encoding="utf-8") as table:
        assert next(csv.DictReader(table))["library"] == "'=1+1,\"</script><b>|*\ufffd"
    assert r"&#60;/script&#62;&#60;b&#62;\|\*" in Path("x.md").read_text()
    assert "<b>" not in Path("x.html").read_text()
    junit = ElementTree.fromstring(fpmath("compare", report, report, "--junit", "-").stdout)
    assert "</script><b>" in junit.find(".//testcase").get("name")
