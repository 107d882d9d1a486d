// Runs before each test file.
import { afterAll } from "vitest";
import { closeBrowser } from "./shared-browser.js";

afterAll(closeBrowser);
