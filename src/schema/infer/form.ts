// A schema while it is inferred. Forms are JSON Schema, but that they hold each other directly, cycles included.

export interface InferredSchema {
  $comment?: string;
  type?: string | string[];
  anyOf?: InferredSchema[];
  enum?: string[];
  format?: string;
  items?: InferredSchema;
  properties?: Record<string, InferredSchema>;
  required?: string[];
  propertyNames?: InferredSchema;
  additionalProperties?: InferredSchema | false;
  "x-ref"?: string;
  "x-name"?: string;
  "x-split"?: string;
  "x-xml"?: "attribute" | "element" | "text";
  /** Stands for this form, which other places may share, so that keywords can be added beside it. */
  shared?: InferredSchema;
}

/** The form of a value that takes any of these. Each has another type. */
export function unionOf(forms: readonly InferredSchema[]): InferredSchema {
  if (forms.length < 2) return forms[0] ?? {};
  if (forms.some((form) => form.shared || form.enum || form.anyOf))
    return { anyOf: forms.flatMap((form) => form.anyOf ?? form) };
  return Object.assign({}, ...forms, { type: forms.flatMap((form) => form.type ?? []) });
}

export function innerForms({
  anyOf = [],
  items,
  properties = {},
  additionalProperties,
  shared,
}: InferredSchema): InferredSchema[] {
  return [...anyOf, items, ...Object.values(properties), additionalProperties, shared].filter((form) => !!form);
}
