import { defineConfig } from "vite";

export default defineConfig({
  build: { target: "safari16", modulePreload: false, reportCompressedSize: false },
});
