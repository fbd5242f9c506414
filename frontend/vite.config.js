import { readdirSync, readFileSync } from "node:fs";
import { parse } from "node:path";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const SOURCES = [
  "src",
  "../templates",
  "../assistant",
  "../commands",
  "../graphs",
  "../memory",
  "../proxy",
  "../tomori",
];
const ICON_NAME = /\bicon[= ]"([a-z][a-z0-9-]*)"/g;

/** One sprite with the Lucide icons that the source names, as icon="name" or {% icon "name" %}. */
const icons = {
  name: "icons",
  generateBundle() {
    const files = SOURCES.flatMap((folder) =>
      readdirSync(folder, { recursive: true }).map((file) => `${folder}/${file}`),
    );
    const texts = files.filter((file) => /\.(tsx|html|py)$/.test(file)).map((file) => readFileSync(file, "utf8"));
    const names = new Set(texts.flatMap((text) => [...text.matchAll(ICON_NAME)].map((match) => match[1])));
    const symbols = [...names].sort().map((name) => {
      const svg = readFileSync(`node_modules/lucide-static/icons/${name}.svg`, "utf8");
      const shapes = svg.match(/<svg[^>]*>(.*)<\/svg>/s)[1].replace(/\s*\n\s*/g, " ");
      return `<symbol id="${name}" viewBox="0 0 24 24">${shapes}</symbol>`;
    });
    const source = `<svg xmlns="http://www.w3.org/2000/svg">\n${symbols.join("\n")}\n</svg>\n`;
    this.emitFile({ type: "asset", fileName: "icons.svg", source });
    this.emitFile({
      type: "asset",
      fileName: "icons-license.txt",
      source: readFileSync("node_modules/lucide-static/LICENSE"),
    });
  },
};

export default defineConfig({
  base: "./",
  plugins: [react(), icons],
  build: {
    outDir: "../tomori/static/bundle",
    emptyOutDir: true,
    cssCodeSplit: false,
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    modulePreload: false,
    license: { fileName: "licenses.md" },
    rolldownOptions: {
      input: Object.fromEntries(readdirSync("src/entries").map((file) => [parse(file).name, `src/entries/${file}`])),
      output: {
        // The bundle is committed, so names stay put, and libraries have files of their own that seldom change.
        entryFileNames: "[name].js",
        chunkFileNames: "[name].js",
        assetFileNames: "[name][extname]",
        codeSplitting: {
          groups: [
            { name: "react", test: /node_modules\/(react|react-dom|scheduler)\// },
            { name: "flow", test: /node_modules\/(@xyflow|@dagrejs)\// },
            { name: "libraries", test: /node_modules\// },
          ],
        },
      },
    },
  },
});
