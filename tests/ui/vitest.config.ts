import { defineConfig } from "vitest/config";

const project = (name: string, include: string) => ({
  test: { name, include: [include], fileParallelism: false, testTimeout: 600_000, hookTimeout: 300_000 },
});

export default defineConfig({
  cacheDir: "../../node_modules/.vite",
  test: {
    projects: [
      project("tests", "*.test.ts"),
      project("bench", "extra/bench.ts"),
      project("pictures", "extra/pictures.ts"),
    ],
  },
});
