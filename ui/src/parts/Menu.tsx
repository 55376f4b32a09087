import { type ReactNode, useEffect, useRef } from "react";
import type { Severity } from "../generated";
import type { Route } from "../state/route";
import { Link } from "./Link";
import { SeverityIcon } from "./Tags";

interface Props {
  to: Route;
  name: ReactNode;
  detail: ReactNode;
  title?: string;
  sign?: ReactNode;
  severity?: Severity | null;
  current?: boolean;
}

/** A two-line link in a `.menu`. The current one stays in sight as keys move through them. */
export function MenuItem({ to, name, detail, title, sign, severity, current }: Props) {
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => {
    if (current) link.current?.scrollIntoView({ block: "nearest" });
  }, [current]);
  return (
    <Link ref={link} to={to} title={title} aria-current={current ? "true" : undefined}>
      {sign}
      <span className="two-lines grow">
        <span className="cut">{name}</span>
        <small className="muted cut">{detail}</small>
      </span>
      {severity && <SeverityIcon severity={severity} />}
    </Link>
  );
}
