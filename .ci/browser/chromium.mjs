// Starts headless Chromium, which is on PATH or named by CHROMIUM.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import path from "node:path";
import { chromium } from "playwright-core";

export function launch() {
  const candidates = (process.env.PATH ?? "").split(path.delimiter).flatMap((dir) => ["chromium", "chromium-browser"].map((name) => path.join(dir, name)));
  const executablePath = process.env.CHROMIUM ?? candidates.find(existsSync);
  assert.ok(executablePath, "chromium is not on PATH: install it, or set CHROMIUM to a Chromium-based browser");
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
  });
}
