// Runs the importer and the transform of one source file, and converts what they return into document nodes.
import { error, type Report, warning } from "../../diagnostics/diagnostic.js";
import type { SourceText } from "../../diagnostics/source-text.js";
import type { Recorder } from "../../files/recorder.js";
import { DATA_RULES } from "../../formats/binding-rules.js";
import { isGroup, type Node } from "../../formats/document.js";
import { IMPORTER_RULES } from "../../formats/registry.js";
import { rangeOfValue, type TracedValue } from "../../schema/bind/source-map.js";
import type { Source } from "../setup.js";
import type { Importer, PluginRange, SourceContext, SourceNode, Transform } from "./api.js";
import { type GroupStyle, NodeReader, toSourceNode } from "./nodes.js";
import type { Plugin } from "./plugin.js";
import { PluginReader } from "./reader.js";

export class SourcePlugins {
  private readonly reader: PluginReader;
  private readonly nodes: NodeReader;
  private readonly context: SourceContext;

  constructor(
    { root, glob, options }: Source,
    private readonly file: string,
    text: SourceText | undefined,
    private readonly recorder: Recorder,
    private readonly report: Report,
  ) {
    const encodingOf = (path: string) => (options.encoding && glob.covers(path) ? options.encoding : undefined);
    this.reader = new PluginReader(root, recorder, report, text, encodingOf);
    this.nodes = new NodeReader(this.reader.rangeAt);
    const reporter = (make: typeof error) => (at: PluginRange | undefined, message: string) => {
      report(make("plugin", at ? this.reader.rangeAt(at) : file, String(message)));
    };
    const { read, readBytes, list } = this.reader.files;
    this.context = { read, readBytes, list, file, error: reporter(error), warning: reporter(warning) };
  }

  import(importer: Plugin<Importer>): Node | undefined {
    const { file } = this;
    const like: GroupStyle = { kind: "object", rules: IMPORTER_RULES };
    const use = (root: SourceNode) => this.nodes.node(root, this.reader.rangeAt({ file, start: 0, end: 0 }), like);
    return importer.recording(this.recorder, file, () => importer.run([this.context], use, file, this.report));
  }

  transform(transform: Plugin<Transform>, traced: TracedValue): TracedValue | undefined {
    const { node, members } = traced;
    const member = members[0];
    const like: GroupStyle = isGroup(node) ? node : { kind: "object", rules: DATA_RULES };
    const use = (record: SourceNode): TracedValue => {
      if (!member) return { node: this.nodes.node(record, node, like), members };
      const named = this.nodes.member(record && { name: member.name, ...record }, node, like);
      return { node: named.value, members: members.with(0, named) };
    };
    return transform.recording(this.recorder, this.file, () =>
      transform.run([toSourceNode(node, member), this.context], use, rangeOfValue(traced, true), this.report),
    );
  }
}
