import { defineConfig } from "vitest/config";

export default defineConfig({
  cacheDir: "../node_modules/.vite",
  // Each wait has its own, shorter limit, whose failure says what was on screen.
  test: { testTimeout: 300_000, hookTimeout: 120_000 },
});
