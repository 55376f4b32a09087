import { visible } from "../text/visible";

/** One of told's own sentences, with `code` in backticks. */
export function Prose({ children }: { children: string }) {
  return visible(children)
    .split(/`([^`]+)`/)
    .map((piece, index) => (index % 2 ? <code key={index}>{piece}</code> : piece));
}
