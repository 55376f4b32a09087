import type { AnchorHTMLAttributes } from "react";
import { href, navigate, type Route } from "../state/route";

export function Link({ to, ...anchor }: { to: Route } & AnchorHTMLAttributes<HTMLAnchorElement>) {
  return (
    <a
      {...anchor}
      href={href(to)}
      onClick={(event) => {
        if (event.ctrlKey || event.metaKey || event.shiftKey) return;
        event.preventDefault();
        navigate(to);
      }}
    />
  );
}
