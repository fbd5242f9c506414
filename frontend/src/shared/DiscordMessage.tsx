import { type ReactNode, useState } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { Button, Icon } from "./controls";
import { MENTION, type Named, paragraphsOf, toMarkdown } from "./discordMarkup";
import { markdownParts } from "./Markdown";
import { cssColor, fill } from "./text";
import "./discordMessage.css";

type Picture = { url: string };
export type Emoji = { id?: string | null; name: string };

export type Embed = {
  author?: { name: string };
  title?: string;
  url?: string;
  description?: string;
  color?: number;
  fields?: { name: string; value: string; inline?: boolean }[];
  image?: Picture;
  thumbnail?: Picture;
  footer?: { text: string };
};

export type Component = {
  type: number;
  custom_id?: string;
  disabled?: boolean;
  label?: string;
  style?: number;
  emoji?: Emoji;
  url?: string;
  placeholder?: string;
  options?: { label: string; value: string }[];
  max_values?: number;
};

/** As Discord's API takes it. */
export type MessageBody = { content?: string; embeds?: Embed[]; components?: { components?: Component[] }[] };

type Props = {
  body: MessageBody;
  /** The people, roles and channels that its mentions may name. */
  names?: Named[];
  /** Without these two, buttons and menus are only drawn. */
  onPress?: (customId: string) => void;
  onChoose?: (customId: string, values: string[]) => void;
};

const BUTTON = 2;
const BUTTON_COLOURS: Record<number, string> = { 1: "blue", 3: "green", 4: "red" };

export const emojiText = ({ id, name }: Emoji) => (id ? `:${name}:` : name);

/** One message's text, embeds, buttons and menus, without its author. */
export function DiscordMessage({ body, names = [], onPress, onChoose }: Props) {
  return (
    <div className="discord-message">
      {body.content && <Text text={body.content} names={names} />}
      {numbered(body.embeds).map(([key, embed]) => (
        <EmbedBox key={key} embed={embed} names={names} />
      ))}
      {numbered(body.components).map(([key, row]) => (
        <div key={key} className="row tight">
          {numbered(row.components).map(([key, each]) =>
            each.type === BUTTON ? (
              <MessageButton key={key} button={each} onPress={onPress} />
            ) : (
              <Menu key={key} menu={each} onChoose={onChoose} />
            ),
          )}
        </div>
      ))}
    </div>
  );
}

/** These parts have no ids, and two of them may be the same. */
const numbered = <T,>(parts: T[] = []) => [...parts.entries()];

function Link({ href = "", className, children }: { href?: string; className?: string; children?: ReactNode }) {
  if (!/^https?:\/\//i.test(href)) return <span className={className}>{children}</span>;
  return (
    <a className={className} href={href} title={href} target="_blank" rel="noreferrer">
      {children}
    </a>
  );
}

const parts: Components = {
  ...markdownParts,
  a: ({ href, children }) => (
    <Link href={href} className={href === MENTION ? "discord-mention" : undefined}>
      {children}
    </Link>
  ),
};

function Text({ text, names }: { text: string; names: Named[] }) {
  return numbered(paragraphsOf(toMarkdown(text, names))).map(([key, { text, small }]) => (
    <div key={key} className={`markdown ${small ? "hint" : ""}`}>
      <ReactMarkdown components={parts} remarkPlugins={[[remarkGfm, { singleTilde: false }]]}>
        {text}
      </ReactMarkdown>
    </div>
  ));
}

function EmbedBox({ embed, names }: { embed: Embed; names: Named[] }) {
  const { author, title, url, description, color, fields, image, thumbnail, footer } = embed;
  return (
    <div className="discord-embed" style={{ borderLeftColor: cssColor(color ?? 0) }}>
      <div className="row nowrap">
        <div className="grow stack tight">
          {author && <strong>{author.name}</strong>}
          {title && (
            <Link href={url} className="discord-title">
              {title}
            </Link>
          )}
          {description && <Text text={description} names={names} />}
          {!!fields?.length && (
            <dl>
              {numbered(fields).map(([key, { name, value, inline }]) => (
                <div key={key} className={inline ? "side-by-side" : undefined}>
                  <dt>
                    <Text text={name} names={names} />
                  </dt>
                  <dd>
                    <Text text={value} names={names} />
                  </dd>
                </div>
              ))}
            </dl>
          )}
        </div>
        {thumbnail && <PictureBox picture={thumbnail} label={gettext("Thumbnail")} className="thumbnail" />}
      </div>
      {image && <PictureBox picture={image} label={gettext("Image")} className="wide" />}
      {footer && <p className="hint">{footer.text}</p>}
    </div>
  );
}

/** The picture is not loaded: that would tell its host who is reading. */
function PictureBox({ picture, label, className }: { picture: Picture; label: string; className: string }) {
  return (
    <div className={`discord-picture hint ${className}`} title={picture.url}>
      <Icon icon="image" />
      {label}
      {className === "wide" && <span className="clip">{picture.url}</span>}
    </div>
  );
}

function MessageButton({ button, onPress }: { button: Component; onPress: Props["onPress"] }) {
  const { emoji, label, url, style = 0, custom_id = "", disabled } = button;
  const className = `discord-button ${BUTTON_COLOURS[style] ?? ""}`;
  const text = [emoji && emojiText(emoji), label].filter(Boolean).join(" ");
  if (url)
    return (
      <Link href={url} className={className}>
        {text} <Icon icon="external-link" />
      </Link>
    );
  if (!onPress) return <span className={className}>{text}</span>;
  return (
    <button type="button" className={className} disabled={disabled} onClick={() => onPress(custom_id)}>
      {text}
    </button>
  );
}

function Menu({ menu, onChoose }: { menu: Component; onChoose: Props["onChoose"] }) {
  const { custom_id = "", options = [], max_values: most = 1, placeholder, disabled } = menu;
  const [open, setOpen] = useState(false);
  const [ticked, setTicked] = useState<string[]>([]);
  const canChoose = onChoose && !disabled;

  function choose(values: string[]) {
    setOpen(false);
    setTicked([]);
    onChoose?.(custom_id, values);
  }

  function control(value: string, label: string) {
    if (!canChoose) return <span>{label}</span>;
    if (most === 1)
      return (
        <button type="button" onClick={() => choose([value])}>
          {label}
        </button>
      );
    const isTicked = ticked.includes(value);
    return (
      <label>
        <input
          type="checkbox"
          checked={isTicked}
          disabled={!isTicked && ticked.length >= most}
          onChange={() => setTicked(isTicked ? ticked.filter((each) => each !== value) : [...ticked, value])}
        />
        {label}
      </label>
    );
  }

  return (
    <div className="discord-menu">
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <span className="grow">{placeholder || gettext("Make a selection")}</span>
        <Icon icon="chevron-down" />
      </button>
      {open && (
        <ul>
          {numbered(options).map(([key, { value, label }]) => (
            <li key={key}>{control(value, label)}</li>
          ))}
        </ul>
      )}
      {open && canChoose && most > 1 && (
        <div className="row tight">
          <Button className="small primary" disabled={!ticked.length} onClick={() => choose(ticked)}>
            {gettext("Choose")}
          </Button>
          <span className="hint">{fill(gettext("Up to %(most)s"), { most })}</span>
        </div>
      )}
    </div>
  );
}
