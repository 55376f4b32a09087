import { useEffect, useRef, useState } from "react";
import { app } from "../backend/tauri";
import type { ExportPlan, Format, RedactOptions, Scope, Writeup } from "../generated";
import { Dialog } from "../parts/Dialog";
import { count } from "../parts/format";
import { Loaded } from "../parts/States";
import { asFailure, useQuery } from "../state/query";
import { visible } from "../text/visible";
import { PreviewPane } from "./PreviewPane";
import { Check, hiding, RedactionFields } from "./RedactionFields";
import "./export.css";

const TYPING_MILLISECONDS = 400;

const FORMATS: Record<Format, string> = {
  html: "HTML, for any browser",
  md: "Markdown, for an issue",
  json: "JSON, which told opens again",
  sarif: "SARIF, for code scanning",
  otlp: "OTLP, for a tracing system",
  request: "Request, to reproduce its window",
};

/** The value as it was when it last stopped changing. */
function useSettled<T>(value: T): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), TYPING_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [value]);
  return settled;
}

function Field({
  label,
  ...input
}: {
  label: string;
  value: string;
  placeholder?: string;
  onChange: (value: string) => void;
}) {
  return (
    <label className="field">
      {label}
      <input {...input} spellCheck={false} onChange={(event) => input.onChange(event.target.value)} />
    </label>
  );
}

interface Props {
  run: string;
  delegation?: string;
  /** The title and summary that the library keeps. */
  written: Writeup;
  onClose: () => void;
}

export function ExportDialog({ run, delegation, written, onClose }: Props) {
  const [format, setFormat] = useState<Format>("html");
  const [wholeRun, setWholeRun] = useState(false);
  const [redacts, setRedacts] = useState(true);
  const [options, setOptions] = useState<RedactOptions>({ include: [], outline: [], hide: [] });
  const [writeup, setWriteup] = useState(written);
  const [receiver, setReceiver] = useState({ endpoint: "", header: "" });
  const [outcome, setOutcome] = useState<{ serial?: number; text: string; failed?: boolean }>();

  const settledWriteup = useSettled(writeup);
  const isAlone = delegation !== undefined && (!wholeRun || format === "request");
  const scope: Scope = isAlone ? { of: "delegation", id: delegation } : { of: "run", id: run };
  const plan: ExportPlan = { scope, format, redaction: redacts ? options : null, writeup: settledWriteup };
  const key = JSON.stringify(plan);
  const load = async () => ({ key, isPage: format === "html", preview: await app.preview(plan) });
  const query = useQuery(key, load, { keep: true, live: false });
  const current = query.data?.key === key && settledWriteup === writeup ? query.data.preview : undefined;

  const fail = (error: unknown) =>
    setOutcome({ serial: current?.serial, text: asFailure(error).message, failed: true });
  const write = (change: Partial<Writeup>) => setWriteup({ ...writeup, ...change });
  const kept = useRef(writeup);
  const keep = () => {
    if (kept.current !== writeup) app.saveWriteup(delegation ?? run, writeup).catch(fail);
    kept.current = writeup;
  };
  // biome-ignore lint/correctness/useExhaustiveDependencies: it runs when typing pauses
  useEffect(keep, [settledWriteup]);
  const close = () => {
    keep();
    onClose();
  };
  const handOver = (how: (serial: number) => Promise<string | null>) => {
    if (current)
      how(current.serial).then((text) => setOutcome(text ? { serial: current.serial, text } : undefined), fail);
  };
  const send = (serial: number) => {
    setOutcome({ serial, text: "Sending…" });
    return app.send(serial, receiver.endpoint, [receiver.header].filter(Boolean));
  };

  return (
    <Dialog title="Export a report" className="export" onClose={close}>
      <div className="export-options">
        <label className="field">
          Format
          <select data-autofocus value={format} onChange={(event) => setFormat(event.target.value as Format)}>
            {Object.entries(FORMATS).map(([name, label]) => (
              <option key={name} value={name} disabled={name === "request" && !delegation}>
                {label}
              </option>
            ))}
          </select>
        </label>
        {delegation && format !== "request" && (
          <Check label="The whole run, not only this delegation" checked={wholeRun} onChange={setWholeRun} />
        )}
        {["html", "md", "json"].includes(format) && (
          <>
            <Field label="Title" value={writeup.title} onChange={(title) => write({ title })} />
            <label className="field">
              Summary
              <textarea rows={3} value={writeup.summary} onChange={(event) => write({ summary: event.target.value })} />
            </label>
          </>
        )}
        {format === "otlp" && (
          <>
            <Field
              label="OTLP/HTTP endpoint"
              placeholder="http://localhost:4318"
              value={receiver.endpoint}
              onChange={(endpoint) => setReceiver({ ...receiver, endpoint })}
            />
            <Field
              label="Header, if it needs one"
              placeholder="name=value"
              value={receiver.header}
              onChange={(header) => setReceiver({ ...receiver, header })}
            />
          </>
        )}
        <hr />
        <Check label="Redact secrets and user names" checked={redacts} onChange={setRedacts} />
        {redacts && <RedactionFields options={options} onChange={setOptions} />}
      </div>
      <div className="export-preview" aria-busy={!current && !query.failure}>
        <Loaded query={query}>
          {({ preview, isPage }) => (
            <PreviewPane
              preview={preview}
              isPage={isPage}
              onHide={redacts ? (words) => setOptions(hiding(options, words)) : undefined}
            />
          )}
        </Loaded>
      </div>
      <div className="buttons">
        <output className="grow">
          {outcome && outcome.serial === current?.serial ? (
            <span className={outcome.failed ? "error" : undefined}>{visible(outcome.text)}</span>
          ) : (
            <span className={redacts ? "muted" : "warning"}>{visible(query.data?.preview.remarks.join(" "))}</span>
          )}
        </output>
        <span className="muted nowrap">{query.data && `${count(Math.ceil(query.data.preview.bytes / 1000))} kB`}</span>
        {format === "otlp" && (
          <button
            type="button"
            className="button"
            disabled={!current || !receiver.endpoint}
            onClick={() => handOver(send)}
          >
            Send
          </button>
        )}
        <button type="button" className="button primary" disabled={!current} onClick={() => handOver(app.saveExport)}>
          Save…
        </button>
      </div>
    </Dialog>
  );
}
