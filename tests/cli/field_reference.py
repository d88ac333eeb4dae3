"""Prints docs/fields.md from the JSON Schema, which comes from the field table."""
from support import schema_validator

INTRODUCTION = """\
# Field reference

Every field of `hwreport.v1`, by [group](report.md#groups). A path is as `--drop` takes it, so it has no indexes.
`hwreport schema` also gives each field's type and range, the longer lists of values, and which fields an
imported report lacks. [Troubleshooting](troubleshooting.md) explains the values of `failure_cause`.

This page is made from the field table: `python3 tests/cli/field_reference.py > docs/fields.md`.
"""
LIKE_FP64 = tuple(f"benchmarks.compute.{dtype}." for dtype in ("fp32", "tf32", "fp16", "bf16", "fp8"))
# The entries of these lists repeat fields of the object that holds the list.
REPEATING_LISTS = {"devices.": "each device", "by_size.": "each size"}
MOST_VALUES = 12


def rows(node, prefix=""):
    while "items" in node:
        node = node["items"]
    for name, field in node.get("properties", {}).items():
        yield prefix + name, field
        yield from rows(field, f"{prefix}{name}.")


def repeated_for(path, fields):
    """What the path repeats an outer field for, such as "each device", or None."""
    for part, each in REPEATING_LISTS.items():
        outer = fields.get(path.replace(part, "", 1)) if part in path else None
        if outer and outer["description"] == fields[path]["description"]:
            return each
    return None


def meaning_of(path, field, first_with):
    """`first_with` keeps the first path that had each list of values, so that a list is printed once."""
    sentences = [field["description"]]
    if field.get("x-only-where", "a test ran") != "a test ran":
        sentences.append(f"Only where {field['x-only-where']}.")
    inner = field.get("items", field)
    values = tuple(inner.get("enum", [inner.get("const")]))
    if isinstance(values[0], str) and len(values) <= MOST_VALUES:
        first = first_with.setdefault(values, path)
        listed = ", ".join(f"`{value}`" for value in values)
        sentences.append(f"Values: {listed}." if first == path else f"Values as for `{first}`.")
    return " ".join(sentences)


def table(paths, fields, first_with):
    lines, repeats = ["| Field | Meaning |", "| --- | --- |"], {}
    for path in paths:
        each = repeated_for(path, fields)
        if each:
            repeats.setdefault(each, []).append(f"`{path}`")
        else:
            lines.append(f"| `{path}` | {meaning_of(path, fields[path], first_with)} |")
    lines += [f"\nThese repeat fields above, for {each}: {', '.join(names)}." for each, names in repeats.items()]
    if "benchmarks.compute" in paths:
        lines.append("\nEach number format under `benchmarks.compute` has the fields of `fp64`.")
    return "\n".join(lines)


def render():
    fields = dict(rows(schema_validator("hwreport.v1").schema))
    groups, first_with = {}, {}
    for path, field in fields.items():
        if not path.startswith(LIKE_FP64):
            groups.setdefault(field["x-group"], []).append(path)
    return INTRODUCTION + "".join(f"\n## {group}\n\n{table(paths, fields, first_with)}\n"
                                  for group, paths in groups.items())


if __name__ == "__main__":
    print(render(), end="")
