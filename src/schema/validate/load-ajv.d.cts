// The types of load-ajv.cjs.
export function loadAjv(): typeof import("ajv/dist/2020.js").Ajv2020;
