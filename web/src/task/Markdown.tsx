import { gfmFromMarkdown } from "mdast-util-gfm";
import { gfm } from "micromark-extension-gfm";
import type { ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";

/** Reads GitHub's tables, task lists and links. remark-gfm would also bring the code that writes them. */
function readGfm(this: { data(key: string, value: unknown): unknown }) {
  this.data("micromarkExtensions", [gfm()]);
  this.data("fromMarkdownExtensions", [gfmFromMarkdown()]);
}

function ExternalLink({ href, children }: { href?: string; children: ReactNode }) {
  if (!href || !/^(https?:\/\/|mailto:)/i.test(href)) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer nofollow">
      {children}
    </a>
  );
}

const heading = ({ children }: { children?: ReactNode }) => <h2>{children}</h2>;

const components: Components = {
  a: ({ href, children }) => <ExternalLink href={href}>{children}</ExternalLink>,
  // Fetching an image would tell its host who is reading.
  img: ({ src, alt }) => <ExternalLink href={src}>[image: {alt || src}]</ExternalLink>,
  input: ({ checked }) => <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "To do"} />,
  // The page has its own h1.
  h1: heading,
};

/** A user's Markdown. HTML in it shows as text, and only web and mail addresses become links. */
export function Markdown({ children }: { children: string }) {
  return (
    <div className="markdown" dir="auto">
      <ReactMarkdown remarkPlugins={[readGfm]} components={components}>
        {children}
      </ReactMarkdown>
    </div>
  );
}
