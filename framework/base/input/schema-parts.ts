// TypeBox, and what Conduct adds to it. Import `Type` from here: `#typebox` is a bundle, which loads far sooner.
import type {
  Static,
  TArray,
  TInteger,
  TObject,
  TPartial,
  TProperties,
  TSchema,
  TString,
  TUnsafe,
} from "@sinclair/typebox";
import { Type } from "#typebox";

export { Type };

/** Text that is not empty. */
export function text(description?: string): TString {
  return Type.String({ minLength: 1, description });
}

export function texts(description?: string): TArray<TString> {
  return Type.Array(text(), { description });
}

/** A whole number that fits a timer. */
export function amount(description?: string, minimum: number = 0): TInteger {
  return Type.Integer({ minimum, maximum: 2 ** 31 - 1, description });
}

/** A map with no keys but these, of which those named in `required` must be present. */
export function keys<Properties extends TProperties, Required extends keyof Properties & string = never>(
  properties: Properties,
  required: Required[] = [],
  options: Record<string, unknown> = {},
): TUnsafe<Static<TPartial<TObject<Properties>>> & { [Key in Required]: Static<Properties[Key]> }> {
  return Type.Unsafe({ type: "object", properties, required, additionalProperties: false, ...options });
}

/** A map with any keys. `Type.Record` would leave the value of a key with a line break unchecked. */
export function mapOf<Value extends TSchema>(
  value: Value,
  description?: string,
): TUnsafe<Record<string, Static<Value>>> {
  return Type.Unsafe({ type: "object", additionalProperties: value, description });
}

// The rest are unions. `Type.Union` writes `anyOf`, for which one mistake gives a message for each branch.

export function oneOf<const Values extends readonly (string | boolean)[]>(
  values: Values,
  description?: string,
): TUnsafe<Values[number]> {
  return Type.Unsafe({ enum: values, description });
}

export function textOrTexts(description?: string): TUnsafe<string | string[]> {
  return Type.Unsafe({ type: ["string", "array"], minLength: 1, minItems: 1, items: text(), description });
}

/** A map, or a plain value in its place. */
export function orPlain<Map extends TSchema, Plain extends "string" | "boolean">(
  map: Map,
  plain: Plain,
): TUnsafe<Static<Map> | (Plain extends "string" ? string : boolean)> {
  return Type.Unsafe({ ...map, type: [plain, "object"] });
}
