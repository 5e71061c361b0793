import type { Static, TSchema } from "@sinclair/typebox";
import { Ajv, type ErrorObject } from "ajv";
import { listOf } from "../text/lists.ts";
import { didYouMean } from "./nearest.ts";
import type { Reporter } from "./reporter.ts";
import type { KeyPath } from "./yaml-file.ts";

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  array: "a list",
  object: "a map of keys",
  boolean: "true or false",
  integer: "a whole number",
  number: "a number",
};

const ajv = new Ajv({
  allErrors: true,
  verbose: true,
  strict: false,
  validateSchema: false,
  inlineRefs: false,
  code: { optimize: false },
});

/** The schema of one key or, without a key, of all but the keys' values. */
interface Part {
  key?: string;
  schema: object;
}

const PARTS = new WeakMap<TSchema, Part[]>();

/** Checks a file's value against its schema. Keys and fixed values in another letter case are taken, with a warning. */
export function checkSchema<Schema extends TSchema>(raw: unknown, schema: Schema, report: Reporter): Static<Schema> {
  const value = respell(raw ?? {}, schema as SchemaNode, [], { report, root: schema as SchemaNode });
  // A bad name of a key, or a failed condition, is reported once more, without the reason.
  const errors = errorsIn(value, schema).filter(({ keyword }) => !["propertyNames", "if"].includes(keyword));
  for (const error of errors) report.error(pathOf(error), explain(error));
  report.throwOnErrors();
  return value;
}

interface SchemaNode {
  type?: string | string[];
  properties?: Record<string, SchemaNode>;
  additionalProperties?: SchemaNode | boolean;
  items?: SchemaNode;
  enum?: unknown[];
  minProperties?: number;
  $ref?: string;
  definitions?: Record<string, SchemaNode>;
}

/** Compiling a whole schema would be a third of a command's start, so only the keys that are written are compiled. */
function errorsIn(value: unknown, schema: TSchema): ErrorObject[] {
  const parts = PARTS.get(schema) ?? partsOf(schema);
  PARTS.set(schema, parts);
  return parts
    .filter(({ key }) => key === undefined || Object.hasOwn(Object(value), key))
    .flatMap((part) => {
      const validate = ajv.compile(part.schema);
      return validate(value) ? [] : (validate.errors ?? []);
    });
}

function partsOf(schema: TSchema): Part[] {
  const { properties = {}, definitions } = schema as SchemaNode;
  const keys = Object.keys(properties);
  return [
    { schema: { ...schema, properties: Object.fromEntries(keys.map((key) => [key, true])) } },
    ...keys.map((key) => ({ key, schema: { properties: { [key]: properties[key] }, definitions } })),
  ];
}

function respell(
  value: unknown,
  node: SchemaNode,
  path: KeyPath,
  file: { report: Reporter; root: SchemaNode },
): unknown {
  const { report, root } = file;
  const schema = root.definitions?.[node.$ref?.split("/").at(-1) ?? ""] ?? node;
  const spell = (written: string, known: unknown[], at: KeyPath): string => {
    const match = known.find((word) => typeof word === "string" && word.toLowerCase() === written.toLowerCase());
    if (typeof match !== "string" || match === written) return written;
    report.warn(at, `"${written}" is read as "${match}"`);
    return match;
  };
  if (typeof value === "string") return spell(value, schema.enum ?? schema.items?.enum ?? [], path);
  // Where a number stands for its text, as in a variable, 1.10 and 007 must not become 1.1 and 7.
  if (typeof value !== "object" && ["string", "number"].every((type) => listOf(schema.type).includes(type))) {
    const typed = report.typedAt(path);
    return typed === undefined || typed === String(value) ? value : typed;
  }
  if (Array.isArray(value)) {
    return value.map((item, index) => respell(item, schema.items ?? {}, [...path, index], file));
  }
  const { properties = {}, additionalProperties } = schema;
  if (typeof value !== "object" || value === null || (!schema.properties && !additionalProperties)) return value;
  const known = Object.keys(properties).filter((key) => !Object.hasOwn(value, key));
  const rest = typeof additionalProperties === "object" ? additionalProperties : {};
  return Object.fromEntries(
    Object.entries(value).flatMap(([written, item]) => {
      const key = spell(written, known, [...path, written]);
      if (key !== written) known.splice(known.indexOf(key), 1);
      const own = Object.hasOwn(properties, key) ? properties[key] : undefined;
      // A key without a value is a key left out, except in a matcher, which would then match more than was meant.
      if (!own || item !== null || schema.minProperties)
        return [[key, respell(item, own ?? rest, [...path, written], file)]];
      report.warn([...path, written], `"${written}" has no value, and is left out`);
      return [];
    }),
  );
}

function segmentsOf(error: ErrorObject): string[] {
  const segments = error.instancePath.split("/").slice(1);
  return segments.map((segment) => segment.replaceAll("~1", "/").replaceAll("~0", "~"));
}

function pathOf(error: ErrorObject): KeyPath {
  const extra: string | undefined = error.params.additionalProperty;
  return extra === undefined ? segmentsOf(error) : [...segmentsOf(error), extra];
}

function explain(error: ErrorObject): string {
  const dotted = segmentsOf(error).map((segment) => (/^\d+$/.test(segment) ? `[${segment}]` : `.${segment}`));
  const place = dotted.join("").replace(/^\./, "") || "the file";
  const { params } = error;
  switch (error.keyword) {
    case "additionalProperties": {
      const known = Object.keys(error.parentSchema?.properties ?? {});
      return `unknown key "${params.additionalProperty}" in ${place}.${didYouMean(params.additionalProperty, known)}`;
    }
    case "required":
      return `${place} needs the key "${params.missingProperty}"`;
    case "enum": {
      const allowed: string[] = params.allowedValues.map(String);
      const written = typeof error.data === "object" ? "that" : `"${error.data}"`;
      return `${place} must be one of ${allowed.join(", ")}, not ${written}.${didYouMean(String(error.data), allowed)}`;
    }
    case "type": {
      const types: string[] = [params.type].flat();
      const needsQuotes = types.includes("string") && typeof error.data !== "object";
      const quoted = typeof error.data === "string" && /^(?:[\d.]+|true|false)$/.test(error.data);
      const hint = needsQuotes ? ". Put it in quotes." : quoted ? ". Leave out the quotes." : "";
      return `${place} must be ${types.map((type) => TYPE_NAMES[type] ?? type).join(" or ")}${hint}`;
    }
    case "pattern":
      return `${place} has "${error.data}", which is not ${error.parentSchema?.description}`;
    case "minItems":
    case "minLength":
    case "minProperties":
      return `${place} must not be empty`;
    default:
      return `${place} ${error.message}`;
  }
}
