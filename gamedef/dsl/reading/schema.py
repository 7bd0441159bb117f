"""The JSON Schema of a definition: the strict one that we check, and the wider one that editors get."""

import json
from functools import cache
from pathlib import Path
from typing import Any

Schema = dict[str, Any]

_SCALARS = ["string", "number", "boolean"]


def _stored() -> Schema:
    here = Path(__file__).parent
    schema: Schema = json.loads((here / "definition.schema.json").read_text(encoding="utf-8"))
    schema["properties"]["display"] = json.loads((here.parent / "display.schema.json").read_text(encoding="utf-8"))
    return schema


def _parts(schema: Schema) -> list[Schema]:
    inner = [schema.get("items"), schema.get("additionalProperties"), *schema.get("properties", {}).values()]
    return [part for part in (*inner, *schema.get("definitions", {}).values()) if isinstance(part, dict)]


def _every_part(schema: Schema) -> list[Schema]:
    return [schema, *(deeper for part in _parts(schema) for deeper in _every_part(part))]


@cache
def merged_schema() -> Schema:
    """What a document must fit once it is merged. References are tied directly, which makes checking much faster."""
    schema = _stored()
    for part in _every_part(schema):
        if reference := part.pop("$ref", None):
            part.update(schema["definitions"][reference.rpartition("/")[2]])
    return schema


def published_schema() -> Schema:
    """What any file that we accept fits, as an editor reads it: a variant too, with its `null` and `inherit`."""
    schema = _stored()
    whole = _demands(schema, schema["definitions"])
    for part in _every_part(schema):
        _widen(part)
    for name in ("phases", "rules"):
        changes = schema["definitions"][name]
        each = changes["items"]
        changes.update(type=["array", "object", "string", "null"], pattern="^inherit$", additionalProperties=each)
        changes["items"] = {"anyOf": [each, {"const": "inherit"}]}
    return schema | {"if": {"required": ["extends"]}, "else": whole}


def _demands(schema: Schema, definitions: dict[str, Schema]) -> Schema:
    """Only the keys that a schema requires, which a variant may leave to its base."""
    if schema.get("$ref", "").endswith(("/rules", "/rule")):
        return _demands(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    demands: Schema = {"required": schema["required"]} if "required" in schema else {}
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict) and (inner := _demands(schema[key], definitions)):
            demands[key] = inner
    properties = {key: _demands(part, definitions) for key, part in schema.get("properties", {}).items()}
    if any(properties.values()):
        demands["properties"] = {key: part for key, part in properties.items() if part}
    return demands


def _widen(part: Schema) -> None:
    """Other YAML readers give null for an empty value, keep `"2"` as text, and convert words such as `no`."""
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
