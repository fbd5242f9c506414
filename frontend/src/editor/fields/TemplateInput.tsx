import { type BoxProps, CompletingBox } from "./CompletingBox";
import { offerInText } from "./suggestions";

/** Offers the placeholders under the box. Typing "{" narrows them, and Tab completes the first. */
export function TemplateInput({ placeholders, ...rest }: BoxProps & { placeholders: Record<string, string> }) {
  const names = Object.entries(placeholders).map(([name, help]) => ({ name, help }));
  return <CompletingBox {...rest} offer={(before, after) => offerInText(names, before, after)} />;
}
