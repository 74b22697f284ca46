import { readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { defineConfig, type Plugin } from "vite";

/** The server sends these copies as they are, so it spends no time on compression. */
const compress: Plugin = {
  name: "compress",
  writeBundle({ dir }, bundle) {
    for (const name of Object.keys(bundle).filter((each) => /\.(js|css)$/.test(each))) {
      const content = readFileSync(`${dir}/${name}`);
      writeFileSync(`${dir}/${name}.br`, brotliCompressSync(content));
      writeFileSync(`${dir}/${name}.gzip`, gzipSync(content, { level: 9 }));
    }
  },
};

/** Vite gathers the licences of bundled code, but not that of a font. */
const fontLicence: Plugin = {
  name: "font-licence",
  generateBundle() {
    const source = readFileSync(createRequire(import.meta.url).resolve("@fontsource-variable/geist/LICENSE"));
    this.emitFile({ type: "asset", fileName: "font-license.txt", source });
  },
};

export default defineConfig({
  base: "/console/",
  plugins: [compress, fontLicence],
  build: {
    outDir: "../../dist/console",
    emptyOutDir: true,
    // The first versions with light-dark().
    target: ["chrome123", "firefox120", "safari17.5"],
    // The content security policy allows no data: URL.
    assetsInlineLimit: 0,
    modulePreload: { polyfill: false },
    // Compression is most of the build, which a slow machine would be warned of.
    rolldownOptions: { checks: { bundlerTimings: false } },
    license: { fileName: "licenses.md" },
  },
});
