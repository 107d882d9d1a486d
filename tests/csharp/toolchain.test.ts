// The C# runtime compiles without a warning for both platforms, and each test runs on the one that it names.
import { expect } from "vitest";
import { ask, testOnBoth } from "../support/csharp.ts";

testOnBoth("the driver compiles and answers each request", async (platform) => {
  expect(await ask(platform, "Platform", [null, null])).toEqual([platform, platform]);
});
