import { toJsxRuntime } from "hast-util-to-jsx-runtime";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmFromMarkdown } from "mdast-util-gfm";
import { toHast, type Handlers } from "mdast-util-to-hast";
import { gfm } from "micromark-extension-gfm";
import type { ComponentProps, ReactNode } from "react";
import { Fragment, jsx, jsxs } from "react/jsx-runtime";

function ExternalLink({ href, children }: { href?: string; children: ReactNode }) {
  if (!href || !/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer nofollow">
      {children}
    </a>
  );
}

const heading = ({ children }: { children?: ReactNode }) => <h2>{children}</h2>;

const components = {
  a: ({ href, children }: ComponentProps<"a">) => <ExternalLink href={href}>{children}</ExternalLink>,
  // Fetching an image would tell its host who is reading.
  img: ({ src, alt }: ComponentProps<"img">) => <ExternalLink href={src}>[image: {alt || src}]</ExternalLink>,
  input: ({ checked }: ComponentProps<"input">) => (
    <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "To do"} />
  ),
  // The page has its own h1.
  h1: heading,
};

const handlers: Handlers = { html: (_, { value }: { value: string }) => ({ type: "text", value }) };

/** A user's Markdown. HTML in it shows as text, and only web and mail addresses become links. */
export function Markdown({ children }: { children: string }) {
  // These are the steps of react-markdown, without its system of plugins, which would add 12 KB to a task's page.
  const parsed = fromMarkdown(children, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
  return (
    <div className="markdown" dir="auto">
      {toJsxRuntime(toHast(parsed, { handlers }), { Fragment, jsx, jsxs, components })}
    </div>
  );
}
