// Ends a run with one plain line, for logs that are read by programs.
export class Tally {
  onTestRunEnd(modules) {
    const states = modules.flatMap((module) => Array.from(module.children.allTests(), (each) => each.result().state));
    const count = (state) => states.filter((each) => each === state).length;
    console.log(`${count("passed")} passed, ${count("failed")} failed, ${count("skipped")} skipped`);
  }
}
