"""The JSON Schema of a definition: a strict one for our own check, and a more lenient one for editors."""

import json
from functools import cache
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

_SCALARS = ["string", "number", "boolean"]


def _load_schema() -> Schema:
    here = Path(__file__).parent
    schema: Schema = json.loads((here / "definition.schema.json").read_text(encoding="utf-8"))
    schema["properties"]["display"] = json.loads((here.parent / "display.schema.json").read_text(encoding="utf-8"))
    return schema


def _subschemas(schema: Schema) -> list[Schema]:
    inner = [schema.get("items"), schema.get("additionalProperties")]
    inner += [*schema.get("properties", {}).values(), *schema.get("definitions", {}).values()]
    return [schema, *(deeper for part in inner if isinstance(part, dict) for deeper in _subschemas(part))]


@cache
def merged_schema() -> Schema:
    """The schema of a merged document. Each `$ref` is replaced by its target, which makes checking much faster."""
    schema = _load_schema()
    for part in _subschemas(schema):
        if reference := part.pop("$ref", None):
            part.update(schema["definitions"][reference.rpartition("/")[2]])
    return schema


def published_schema() -> Schema:
    """The schema for editors. It accepts every valid file, including a variant with its `null` and `inherit`."""
    schema = _load_schema()
    whole = _requirements(schema, schema["definitions"])
    for part in _subschemas(schema):
        _widen(part)
    for name in ("phases", "rules"):
        changes = schema["definitions"][name]
        each = changes["items"]
        changes.update(type=["array", "object", "string", "null"], pattern="^inherit$", additionalProperties=each)
        changes["items"] = {"anyOf": [each, {"const": "inherit"}]}
    routine = schema["properties"]["routines"]["additionalProperties"]
    routine["anyOf"] = [{"$ref": routine.pop("$ref")}, {"$ref": "#/definitions/phase"}]
    return schema | {"if": {"required": ["extends"]}, "else": whole}


def _requirements(schema: Schema, definitions: dict[str, Schema]) -> Schema:
    """The schema reduced to its `required` keywords. These apply only to a file without `extends`."""
    if schema.get("$ref", "").endswith(("/rules", "/rule")):
        return _requirements(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    requirements: Schema = {"required": schema["required"]} if "required" in schema else {}
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict) and (inner := _requirements(schema[key], definitions)):
            requirements[key] = inner
    properties = {key: _requirements(part, definitions) for key, part in schema.get("properties", {}).items()}
    if any(properties.values()):
        requirements["properties"] = {key: part for key, part in properties.items() if part}
    return requirements


def _widen(part: Schema) -> None:
    """Allows for other YAML readers, which give null for an empty value, keep `"2"` as text, and convert `no`."""
    is_root = "$schema" in part
    for key in ("required", "minItems", "maxItems", *([] if is_root else ["title"])):
        part.pop(key, None)
    if "enum" in part:
        part["enum"] += [*(str(value) for value in part["enum"] if isinstance(value, int)), None]
    if "type" in part and not is_root:
        types = [part["type"]] if isinstance(part["type"], str) else part["type"]
        if "array" in types and "string" in types and "object" not in types:
            types = [*types, "object"]  # `{a, b}` or `{}` for a list
        if "string" in types:
            types = [*_SCALARS, *(kind for kind in types if kind != "integer")]
        elif {"integer", "boolean"} & set(types):
            types = [*types, "string"]
            part["pattern"] = "^([-+]?[0-9]+|[Tt]rue|TRUE|[Ff]alse|FALSE)$"
        part["type"] = list(dict.fromkeys([*types, "null"]))
