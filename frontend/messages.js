// Prints the front end's translatable text as a .pot file, since xgettext cannot read TypeScript.
import { GettextExtractor, JsExtractors } from "gettext-extractor";

const extractor = new GettextExtractor();
extractor
  .createJsParser([
    JsExtractors.callExpression("gettext", { arguments: { text: 0 } }),
    JsExtractors.callExpression("ngettext", { arguments: { text: 0, textPlural: 1 } }),
    JsExtractors.callExpression("pgettext", { arguments: { context: 0, text: 1 } }),
  ])
  .parseFilesGlob("src/**/*.@(ts|tsx)");
process.stdout.write(extractor.getPotString());
