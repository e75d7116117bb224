"""Small Phoronix Test Suite files, and the readings in a report."""

from xml.sax.saxutils import escape


def element(name, **children):
    return f"<{name}>\n" + "".join(f"  <{key}>{escape(str(text))}</{key}>\n" for key, text in children.items()) + f"</{name}>\n"


def result(title, *entries, **fields):
    """Each entry is (system, value, samples, JSON), or the start of that."""
    fields = {"Identifier": "pts/x-1.0.0", "Title": title, "Scale": "Seconds", "Proportion": "LIB", **fields}
    data = "".join(element("Entry", **dict(zip(("Identifier", "Value", "RawString", "JSON"), entry))) for entry in entries)
    return element("Result", **fields).replace("</Result>", f"<Data>\n{data}</Data>\n</Result>")


def composite(*records):
    return '<?xml version="1.0"?>\n<PhoronixTestSuite>\n' + "".join(records) + "</PhoronixTestSuite>\n"


def show(mitibench, text, *flags):
    (mitibench.cwd / "input").write_bytes(text.encode())
    return mitibench.json("show", "./input", *flags)


def entries(report):
    return [(row, entry) for row in report["results"] for entry in row["entries"]]


def readings(report):
    return [
        (entry["configuration"], row["title"], row["description"], row["unit"], row["direction"], entry["value"])
        for row, entry in entries(report)
    ]
