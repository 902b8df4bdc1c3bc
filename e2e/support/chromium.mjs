import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

export function findChromium() {
  const paths = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
  );
  const found = paths.find((path) => existsSync(path));
  if (!found) throw new Error("these tests need chromium on PATH");
  return found;
}
