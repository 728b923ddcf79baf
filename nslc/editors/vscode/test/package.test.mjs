// Compares the manifest with the files that go into the package.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { listFiles, PackageManager } from "@vscode/vsce";

test("the package holds what the manifest names, and little else", async () => {
  const folder = new URL("../", import.meta.url);
  const { main, contributes } = JSON.parse(readFileSync(new URL("package.json", folder), "utf8"));
  const named = [main, contributes.grammars[0].path, contributes.languages[0].configuration].map(posix.normalize);
  const packed = await listFiles({ cwd: fileURLToPath(folder), packageManager: PackageManager.None });
  assert.deepEqual(packed.sort(), [...named, "README.md", "package.json"].sort());
});
