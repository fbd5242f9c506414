const TAGS = { "**": "strong", __: "u", "~~": "s", "*": "em", _: "em", "`": "code" } as const;
const MARKED = /(?<![\\\p{L}\p{N}])(\*\*|__|~~|[*_`])(?!\1)(\S(?:.*?[^\s\\])??)\1(?![\p{L}\p{N}*_])/u;

/** A sentence that quotes a message, with Discord's bold, italics and the like drawn. The rest stays as it is. */
export function Emphasised({ text }: { text: string }) {
  const found = MARKED.exec(text);
  if (!found) return text;
  const [whole, mark, inside = ""] = found;
  const Tag = TAGS[mark as keyof typeof TAGS];
  return (
    <>
      {text.slice(0, found.index)}
      <Tag>{Tag === "code" ? inside : <Emphasised text={inside} />}</Tag>
      <Emphasised text={text.slice(found.index + whole.length)} />
    </>
  );
}
