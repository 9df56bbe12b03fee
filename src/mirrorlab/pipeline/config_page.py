"""Prints `docs/config.md`, from the config's schema."""

import json
import pkgutil
import sys
from collections.abc import Iterator
from typing import Any

from pydantic.json_schema import models_json_schema

from mirrorlab.pipeline import config
from mirrorlab.pipeline.ledger.markdown import table

Schema = dict[str, Any]

BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
OPENING = """\
# The config

<!-- Generated: python -m mirrorlab.pipeline.config_page > docs/config.md -->

`config/config.yaml` builds the paper's figures, and `config/smoke.yaml` the same at tiny scale.
`config/examples/` has studies to copy. [The workflow](workflow.md) says where each config builds.

```yaml
experiments:
  NAME:
    kind: KIND  # by default NAME; your own class is package.module:Class
    seed: 0     # and the other keys of that kind
studies:
  NAME: {geometry: ..., domain: ..., losses: ...}
```

- An unknown or repeated key, or a value of the wrong type, stops the build before any job.
- `1e-3` is a number. The order of keys has no effect.
- A name holds letters, digits, `-`, `_` and `.`. `claims` and `manifest` are reserved.
- An entry's relative data paths start from the config file's folder if the file is there, and else
  from the working directory. A different file of that name in each place is an error.
"""


def page() -> str:
    kinds = {f"Kind `{kind}`": target for kind, target in config.kinds().items()}
    targets = {"A study": config.STUDY, **kinds}
    models = {"Top level": config.Config} | {t: pkgutil.resolve_name(m) for t, m in targets.items()}
    references, schema = models_json_schema([(model, "validation") for model in models.values()])
    names = {title: _name(references[model, "validation"]) for title, model in models.items()}
    parts = {name: part for name, part in schema["$defs"].items() if name not in names.values()}
    sections = [
        *(_section(f"## {title}", schema["$defs"][name]) for title, name in names.items()),
        "## Parts that recur\n",
        *(_section(f"### {name}", part) for name, part in parts.items()),
    ]
    return "\n".join([OPENING, *sections])


def _name(reference: Schema) -> str:
    return reference["$ref"].rpartition("/")[2]


def _section(heading: str, schema: Schema) -> str:
    rows = [*_rows(schema)]
    body = table(["Key", "Type", "Default", "Meaning"], rows) if rows else f"{_type(schema)}\n"
    summary = " ".join(schema.get("description", "").partition("\n\n")[0].split())
    return "\n\n".join(filter(None, [heading, summary, body]))


def _rows(schema: Schema) -> Iterator[list[str]]:
    for key, field in schema.get("properties", {}).items():
        default = (
            f"`{json.dumps(field['default'], ensure_ascii=False)}`" if "default" in field else ""
        )
        meaning = " ".join(field.get("description", "").split()).replace("|", r"\|")
        is_required = key in schema.get("required", [])
        yield [f"`{key}`", _type(field), "required" if is_required else default, meaning]


def _type(field: Schema) -> str:
    if "$ref" in field:
        return f"[{_name(field)}](#{_name(field).lower()})"
    if options := field.get("anyOf") or field.get("oneOf"):
        return " or ".join(map(_type, options))
    if "enum" in field or "const" in field:
        return " or ".join(f"`{value}`" for value in field.get("enum") or [field["const"]])
    if "prefixItems" in field:
        return f"[{', '.join(map(_type, field['prefixItems']))}]"
    if "items" in field:
        return f"list of {_type(field['items'])}"
    bounds = [f"{sign} {field[key]:g}" for key, sign in BOUNDS.items() if key in field]
    name = field.get("type", "anything").replace("object", "mapping")
    return f"{name} {', '.join(bounds)}".strip()


if __name__ == "__main__":
    sys.stdout.buffer.write(page().encode())
