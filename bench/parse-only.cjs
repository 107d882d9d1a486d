// Parses the files that a JSON list names, with the usual library for each format, and does nothing else.
const { readFileSync } = require("node:fs");

let xmlParser;
const PARSERS = {
  ini: (text) => require("ini").parse(text),
  xml(text) {
    xmlParser ??= new (require("fast-xml-parser").XMLParser)({ ignoreAttributes: false });
    return xmlParser.parse(text);
  },
  json(text) {
    try {
      return JSON.parse(text);
    } catch {
      return require("jsonc-parser").parse(text);
    }
  },
};

for (const file of JSON.parse(readFileSync(process.argv[2], "utf8")))
  PARSERS[file.slice(file.lastIndexOf(".") + 1)](readFileSync(file, "utf8"));
