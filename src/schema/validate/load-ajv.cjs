// Starts ajv on demand, which most builds never need. An import would start it with the bundle, and `createRequire`
// would leave it out of the bundle. A `require` inside a function does neither.
exports.loadAjv = () => require("ajv/dist/2020.js").Ajv2020;
