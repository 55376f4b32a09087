import type { ReactNode } from "react";
import type { Failure } from "../generated";
import type { Query } from "../state/query";
import { visible } from "../text/visible";
import { Icon } from "./Icon";

export function Empty({ title, children }: { title: string; children?: ReactNode }) {
  return (
    <div className="state">
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Loading({ children = "Loading…" }: { children?: ReactNode }) {
  return (
    <div className="state loading" role="status">
      {children}
    </div>
  );
}

export function Failed({ failure, children }: { failure: Failure; children?: ReactNode }) {
  return (
    <div className="state" role="alert">
      <h2 className="error">
        <Icon name="error" /> That did not work
      </h2>
      <p className="cause">{visible(failure.message)}</p>
      {failure.next_step && <p>{failure.next_step}</p>}
      {children}
    </div>
  );
}

/** A query's answer once it has come; until then its loading or error state. */
export function Loaded<T>({ query, children }: { query: Query<T>; children: (data: T) => ReactNode }) {
  if (query.failure) return <Failed failure={query.failure} />;
  return query.data === undefined ? <Loading /> : children(query.data);
}
