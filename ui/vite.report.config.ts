// Builds the HTML report's page as one file. `told export` fills in the two comments.

import { createHash } from "node:crypto";
import { defineConfig, type Plugin } from "vite";

const allowed = (source: string) => `'sha256-${createHash("sha256").update(source).digest("base64")}'`;

function page(script: string, style: string): string {
  const policy = `default-src 'none'; script-src ${allowed(script)}; style-src ${allowed(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<link rel="icon" href="data:,">
<!--title-->
<style>${style}</style>
</head>
<body>
<div id="root"></div>
<!--data-->
<script type="module">${script}</script>
</body>
</html>
`;
}

const singleFile: Plugin = {
  name: "single-file",
  enforce: "post",
  generateBundle(_, bundle) {
    const files = Object.values(bundle);
    const code = files.flatMap((file) => (file.type === "chunk" ? [file.code] : [])).join("");
    const style = files.flatMap((file) => (file.type === "asset" ? [String(file.source)] : [])).join("");
    // Either of these would end the script element, or keep it from ending.
    const script = code.replace(/<(?=\/script|!--)/gi, "\\x3C");
    this.emitFile({ type: "asset", fileName: "report.html", source: page(script, style) });
  },
};

export default defineConfig({
  plugins: [singleFile],
  build: {
    target: "safari16",
    modulePreload: false,
    reportCompressedSize: false,
    rolldownOptions: { input: "src/report/main.tsx" },
  },
});
